//! A temporary folder to run the command in.

use std::{
    collections::BTreeMap,
    fs,
    path::PathBuf,
    process::{Command, Output},
};

use serde_json::Value;
use tempfile::TempDir;

pub const CAVES: &str = env!("CARGO_BIN_EXE_caves");

pub struct Folder(TempDir);

pub fn preset(name: &str) -> String {
    fs::read_to_string(format!("{}/../../assets/caves/{name}.cave.ron", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

impl Folder {
    /// Each file is a name and its text.
    pub fn with(files: &[(&str, &str)]) -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        files.iter().for_each(|(name, text)| fs::write(folder.path(name), text).unwrap());
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    /// The JSON of a GLB file.
    pub fn gltf(&self, name: &str) -> Value {
        let glb = self.read(name);
        let length = u32::from_le_bytes(glb[12..16].try_into().unwrap());
        serde_json::from_slice(&glb[20..][..length as usize]).unwrap()
    }

    /// Everything in it by name, with the bytes of whatever is a file.
    pub fn contents(&self) -> BTreeMap<PathBuf, Option<Vec<u8>>> {
        let paths = fs::read_dir(&self.0).unwrap().map(|entry| entry.unwrap().path());
        paths.map(|path| (path.clone(), fs::read(path).ok())).collect()
    }

    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(CAVES);
        command.args(arguments.split(' ')).current_dir(&self.0);
        command
    }

    pub fn run(&self, arguments: &str) -> Output {
        self.command(arguments).output().unwrap()
    }

    #[track_caller]
    pub fn json(&self, arguments: &str) -> Value {
        let output = self.run(&format!("{arguments} --json"));
        assert_exit(&output, 0, "");
        serde_json::from_slice(&output.stdout).unwrap()
    }

    /// The command exits with 1, names the cause, and leaves the folder as it was.
    #[track_caller]
    pub fn assert_refuses(&self, arguments: &str, cause: &str) {
        let (before, output) = (self.contents(), self.run(arguments));
        assert!(self.contents() == before, "`{arguments}` changed the folder");
        assert_exit(&output, 1, cause);
    }
}

#[track_caller]
pub fn assert_exit(output: &Output, code: i32, cause: &str) {
    let message = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.code() == Some(code) && message.contains(cause), "{}: {message}", output.status);
}
