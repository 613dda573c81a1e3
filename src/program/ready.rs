//! A submission that has been compiled, as far as it compiles, and is ready to run.

use std::any::{Any, TypeId};
use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use anyhow::Result;

use super::resources;
use super::stand_ins::Compilation;
use crate::course::names::Names;
use crate::course::{PROVIDED, Suite, jars};
use crate::intake::project::{Project, Source};
use crate::java::class_file::ClassFile;
use crate::java::classes::{Class, Classes};
use crate::mend::Mended;
use crate::mend::salvage::Removal;
use crate::result::{Listing, Verdict};
use crate::sandbox::class_folder::ClassFolder;
use crate::sandbox::scratch::publish;
use crate::toolchain::GradingContext;
use crate::toolchain::build::Build;
use crate::toolchain::support::LIBRARY;

/// What was done to an upload on its way to a build.
#[derive(Default, Clone)]
pub struct History {
    /// The sources that count, as they were handed in.
    pub listings: Vec<Listing>,
    /// Whether mending was tried. It is `None` if the sources had no errors.
    pub tried_mending: Option<bool>,
    pub mended: Option<Mended>,
    /// A review, if it is not plain which of several versions counts.
    pub doubt: Option<Verdict>,
}

/// One submission's sources and classes.
pub struct Program<'a> {
    pub context: GradingContext<'a>,
    /// The files that count, with any mends made.
    pub project: Project,
    pub history: History,
    pub compilation: Compilation,
    /// What the compiled classes declare and use.
    pub classes: Classes,
    /// The folder of the student's classes and resources.
    pub own: ClassFolder,
    /// The cache of [`Self::derived`].
    derived: RefCell<HashMap<TypeId, Rc<dyn Any>>>,
}

impl<'a> Program<'a> {
    /// Reads the classes of a build, and writes them where its runs can load them.
    pub(super) fn load(
        context: GradingContext<'a>,
        project: Project,
        history: History,
        compilation: Compilation,
    ) -> Result<Self> {
        let Classes(mut classes) = compilation.build.classes()?;
        classes.extend(library_classes_in_jars(&context)?);
        let own = compilation.build.write_classes(&context)?;
        publish(&own.path, resources::of(&context, &project)?, None)?;
        Ok(Self {
            context,
            project,
            history,
            compilation,
            classes: Classes(classes),
            own,
            derived: RefCell::default(),
        })
    }

    /// The assignment's folder and settings.
    pub fn suite(&self) -> &'a Suite {
        self.context.suite
    }

    /// The names that the course gives to the handout's classes and methods.
    pub fn names(&self) -> &'a Names {
        &self.context.suite.definition.names
    }

    /// The class files that compiled, and the errors of the sources that did not.
    pub fn build(&self) -> &Build {
        &self.compilation.build
    }

    /// The code that was taken out, because it does not compile.
    pub fn removals(&self) -> &[Removal] {
        let mended = self.history.mended.as_ref();
        mended.map_or(&[], |mended| &mended.removals)
    }

    /// Whether the class with this full name compiled. A stand-in does not count.
    pub fn has(&self, class: &str) -> bool {
        self.classes.get(class).is_some()
    }

    /// The folders that the program was compiled against: the library, and then the stand-ins.
    pub fn support(&self) -> Vec<ClassFolder> {
        let mut folders = vec![self.context.class_dir(LIBRARY)];
        folders.extend(self.compilation.support(&self.context));
        folders
    }

    /// The student's classes, and behind them the library and any stand-ins.
    pub fn classpath(&self) -> Vec<ClassFolder> {
        let mut folders = vec![self.own.clone()];
        folders.extend(self.support());
        folders
    }

    /// The sources that compiled.
    pub fn sound_sources(&self) -> Vec<Source> {
        let sources = self.project.sources.iter();
        sources
            .filter(|source| self.build().has_source(&source.path))
            .cloned()
            .collect()
    }

    /// The source from which the class with this full name was compiled.
    pub fn source_of_class(&self, name: &str) -> Option<&Source> {
        self.source_of(self.build().files.iter().find(|file| file.name == name)?)
    }

    pub(super) fn source_of(&self, class: &ClassFile) -> Option<&Source> {
        let mut sources = self.project.sources.iter();
        sources.find(|source| source.path == class.source)
    }

    /// Caches one value of each type, so that checks can share costly work. `make` is called only
    /// the first time that a `T` is asked for.
    pub fn derived<T: Any>(&self, make: impl FnOnce() -> Result<T>) -> Result<Rc<T>> {
        let known = self.derived.borrow().get(&TypeId::of::<T>()).cloned();
        if let Some(known) = known.and_then(|value| value.downcast().ok()) {
            return Ok(known);
        }
        let made = Rc::new(make()?);
        self.derived
            .borrow_mut()
            .insert(TypeId::of::<T>(), made.clone());
        Ok(made)
    }
}

/// The classes in the course's jars that take the place of our library's classes in no package.
/// Checks must read these, since the course's interface may ask for more than ours.
fn library_classes_in_jars(context: &GradingContext<'_>) -> Result<Vec<Class>> {
    let in_jars = jars::entries(context.suite, PROVIDED)?;
    let mut classes = Vec::new();
    for path in context.support.library.keys() {
        if !path.contains('/')
            && let Some(bytes) = in_jars.get(&path.replace(".java", ".class"))
        {
            classes.push(Class::read(bytes)?);
        }
    }
    Ok(classes)
}
