//! Runs the course's model beside a submission, in a folder that the submission cannot read.

use std::sync::Arc;

use anyhow::{Context, Result};

use crate::result::observation::{Limits, Observation};
use crate::sandbox::class_folder::ClassFolder;
use crate::sandbox::jvm::Jvm;
use crate::sandbox::request::Request;
use crate::toolchain::GradingContext;

/// The model gets this many times a student's time, since its copy counts every step.
const TIMES_THE_LIMIT: u32 = 5;
/// How long its replies are is not known until it has given them.
const OUTPUT_BYTES: usize = 32 << 20;

pub struct ModelJvm<'a> {
    jvm: Jvm<'a>,
    classpath: Vec<ClassFolder>,
    limits: Limits,
}

impl<'a> ModelJvm<'a> {
    pub fn new(context: GradingContext<'a>) -> Result<Self> {
        let model = context
            .support
            .model()
            .context("the course has no model to ask")?;
        let workspace = context
            .workspace
            .neighbour(|| context.tools.sandbox.workspace())?;
        let mut classes = workspace.sealed_class_dir(&model.oracle, |_| true)?;
        Arc::make_mut(&mut classes.sealed).extend(model.resources.clone());
        let limits = context.suite.rubric.limits.of_a_case();
        Ok(Self {
            jvm: Jvm::new(
                GradingContext {
                    workspace,
                    ..context
                }
                .setup(),
            )?,
            classpath: [vec![classes], context.library()].concat(),
            limits: Limits {
                output: limits.output.max(OUTPUT_BYTES),
                ..limits.with_cpu(limits.cpu * TIMES_THE_LIMIT)
            },
        })
    }

    pub fn run(&mut self, request: &Request) -> Result<Observation> {
        let request = Request {
            classpath: self.classpath.clone(),
            ..request.clone()
        };
        self.jvm.lay_out(&request.files)?;
        self.jvm.shared(&request, &request.with_room(&self.limits))
    }
}
