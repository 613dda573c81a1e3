//! A batch is some of the course's tests, compiled together against one student's classes.

use std::rc::Rc;

use anyhow::Result;
use itertools::Itertools;

use super::building::TestBuild;
use super::events;
use super::hiding::Hiding;
use super::listing::Test;
use crate::java::class_file::Sources;
use crate::program::Program;
use crate::program::unwritten::Unwritten;
use crate::result::Visibility;
use crate::sandbox::request::Request;

/// Tests that are compiled together, and what may be said of them.
pub struct Batch<'s> {
    pub hiding: &'s Hiding<'s>,
    pub built: Rc<TestBuild>,
    /// If students will read the results, the only code that those may quote.
    pub quotable: Option<Sources>,
    /// The student's methods that were never written.
    pub unwritten: Vec<Unwritten>,
}

impl<'s> Batch<'s> {
    /// Compiles the visible tests apart from the hidden ones, so that nothing which is said of a
    /// visible test can come from a hidden one.
    pub fn compile_visible(hiding: &'s Hiding<'s>, program: &Program<'_>) -> Result<Self> {
        Ok(Self {
            hiding,
            built: build(hiding, program, &hiding.visible_test_sources())?,
            quotable: Some(hiding.public_tests().sources),
            unwritten: program.unwritten(),
        })
    }

    /// Compiles all the tests, for runs whose results students will not read.
    pub fn compile_all(hiding: &'s Hiding<'s>, program: &Program<'_>) -> Result<Self> {
        Ok(Self {
            hiding,
            built: build(hiding, program, &hiding.listing.sources)?,
            quotable: None,
            unwritten: program.unwritten(),
        })
    }

    /// The request that runs `tests`, which are all of one class.
    pub fn request(&self, program: &Program<'_>, tests: &[&Test]) -> Request {
        let Test {
            framework, class, ..
        } = tests[0];
        let methods = tests.iter().map(|test| test.key()).collect_vec();
        let watched = self.watched_classes(program);
        let classpath = self.built.classpath.clone();
        Request {
            visibility: Visibility::hidden_if(self.quotable.is_none()),
            entry_classes: self.built.entry_classes(program, class),
            ..events::request(*framework, class, &methods, &watched, classpath)
        }
    }

    /// The test classes whose own calls of a stand-in are to be reported. A test that passes by
    /// calling a stand-in has not tested the student's class.
    fn watched_classes(&self, program: &Program<'_>) -> Vec<&str> {
        let mut stand_ins = program.context.support.stand_ins.iter();
        let has_stand_ins = program.compilation.classes_from_model().next().is_some()
            || stand_ins.any(|stand_in| !program.has(&stand_in.class));
        if !has_stand_ins {
            return Vec::new();
        }
        let classes = self.built.build.files.iter().map(|file| file.name.as_str());
        classes.filter(|name| !name.contains('$')).collect()
    }
}

/// Compiles `texts` against `program`. A build of all the tests is kept, for the search for a repair.
fn build(hiding: &Hiding<'_>, program: &Program<'_>, texts: &Sources) -> Result<Rc<TestBuild>> {
    let compile = || {
        let sources = hiding.listing.parsed.of(texts, &program.context)?;
        // Even a visible test may need a hidden helper.
        let visibility = Visibility::hidden_if(*texts != hiding.public_tests().sources);
        TestBuild::compile(program, sources, visibility)
    };
    if *texts == hiding.listing.sources {
        program.derived(compile)
    } else {
        compile().map(Rc::new)
    }
}
