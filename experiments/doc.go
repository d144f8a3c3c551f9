// Package experiments trains learners on games, has the simulator play what they learn, checks both against the
// exact answer, and leaves tables, figures and a report in a folder. The commands learn, run, bench, plot and submit
// are built on it.
//
// An experiment goes through three steps:
//
//   - A [Spec] says what to run. Write one in code, [Load] one from YAML, or take one of [Builtins] or [Bench].
//   - [Plan] compiles its games, checks its learners and lists its jobs, one for each game, learner and seed.
//   - [Experiment.Run] does the jobs, or one shard of them, and returns a [Result] with the checks and the curves.
//
// [Run] does all three for a name or a file. [Redraw] gives the result of a folder without running anything.
//
// A job is stored under a hash of everything that decides its result. Running an experiment again, after any
// interruption, does only what is missing, and gives the same numbers on any number of workers or shards.
// An error that a spec, a file or an option caused is a [games.InputError].
//
// docs/experiments.md describes YAML specs, the checks and the files of a result folder.
package experiments
