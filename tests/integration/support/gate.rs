//! Jobs that last for as long as a test wants.

use std::fs::{Permissions, set_permissions};
use std::os::unix::fs::PermissionsExt;

use nix::unistd::Pid;

use super::{Client, FILE_PROTOCOL, Workspace, eventually};

/// The miner `held`, which notes each of its starts, and then waits to be let through.
pub struct Gate(Workspace);

impl Gate {
    pub fn on(owner: &Client) -> Self {
        let folder = Workspace::new();
        folder.write("starts", "");
        // A server that runs as root gives its miners to another user.
        set_permissions(folder.path("starts"), Permissions::from_mode(0o666)).unwrap();
        folder.write("model.dot", FILE_PROTOCOL);
        let code = format!(
            "import os, shutil, sys, time\nfolder = {:?}\n\
             with open(folder + '/starts', 'a') as starts: print(os.getpid(), file=starts)\n\
             while not os.path.exists(folder + '/open'): time.sleep(0.1)\n\
             shutil.copy(folder + '/model.dot', sys.argv[2])",
            folder.path("")
        );
        owner.add_miner("held.py", code);
        Self(folder)
    }

    /// Gives the process of that start, counted from 1.
    pub fn wait_for_start(&self, number: usize) -> Pid {
        let process = || self.0.read("starts").lines().nth(number - 1)?.parse().ok();
        Pid::from_raw(eventually("the miner", process))
    }

    pub fn open(&self) {
        self.0.write("open", "");
    }
}

/// Starts a cover of the machine `Slow`, and gives its address in the API. Its invariant is
/// slow to evaluate in each of its 901 states, which outlasts a test.
pub fn start_slow_cover(owner: &Client) -> String {
    let slow = "machine Slow variables n
        invariants @range n ∈ 0‥900
          @slow ∀a,b,c·a ∈ 1‥1000 ∧ b ∈ 1‥1000 ∧ c ∈ 1‥1000 ⇒ a + b + c + n > 0
        events event INITIALISATION then @a n ≔ 0 end
          event jump any m where @m m ∈ 0‥900 then @a n ≔ m end end";
    let reply = owner.upload("/api/v1/covers", &[("files:slow.eventb", slow.as_bytes())]);
    reply.expect(202, "").header("location").to_owned()
}
