package gameref

// SpecExtensions are the endings that mark a file as the spec of an experiment, and so not a game.
var SpecExtensions = []string{".yaml", ".yml"}
