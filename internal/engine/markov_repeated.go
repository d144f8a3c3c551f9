package engine

import "math/big"

// Repetition records that a markov game is a one-move game repeated. Package repeated makes it and explains it.
type Repetition struct {
	Stage           *Game
	Rounds, Memory  int
	Discount, Noise *big.Rat
}
