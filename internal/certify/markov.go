package certify

import (
	"context"
	"errors"
	"math/big"

	"github.com/nashlab/nashlab/internal/engine"
)

var errMarkov = errors.New("no certificate for the markov form")

func exactMarkov(context.Context, *engine.Game, []*big.Rat) (*Proof, error) { return nil, errMarkov }
func floatMarkov(context.Context, *engine.Game, []float64) (*Bounds, error) { return nil, errMarkov }
