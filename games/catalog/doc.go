// Package catalog opens the built-in games by name: textbook tables, markets, poker,
// E-card and more. "nashlab list" shows their parameters, and docs/games.md their
// rules and solutions.
//
// [Open] compiles a game from its rules. [Known] returns its closed form, which comes from
// formulas alone and so is independent of every solver. [Figure.Agrees] and
// [ClosedForm.Compare] check a solver's answer against it.
package catalog
