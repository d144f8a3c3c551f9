// Package gambit reads and writes the game formats of the Gambit project: .nfg for the normal form and .efg for trees.
//
// Reading (read*.go) parses a file into a value that implements the rules of package games, which then compiles it.
// The scanner keeps its first error and from then on gives only the end of the file, so parsers need few checks.
//
// Writing is split between the syntax of each format (write_efg.go, write_nfg.go) and the [form] of the game
// (form_*.go), which says how a game of that form becomes a tree and a table:
//
//	form     as .efg                                     as .nfg
//	normal   the players move in turn, and see nothing   itself
//	tree     itself                                      its reduced normal form
//	markov   unrolled, if it has no cycle                refused
//
// What is written keeps to what both Gambit and OpenSpiel read (labels.go, numbers.go), or comes with a warning.
package gambit
