// Package repeated repeats a game of one simultaneous move, and has the named strategies of such games.
//
// The result is an ordinary markov game. A state holds the moves of the last few rounds, and the round's number if
// there is a last round. So a strategy of it has bounded memory. Against such strategies a longer memory gains
// nothing, so its equilibria are also equilibria among strategies that remember everything.
package repeated
