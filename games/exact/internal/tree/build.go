package tree

import (
	"math/big"
	"slices"

	"github.com/nashlab/nashlab/games/exact/internal/rational"
	"github.com/nashlab/nashlab/internal/engine"
)

// formBuilder walks a piece, and collects the sequences of every player of the game.
type formBuilder struct {
	*solver
	sequenceForm
	firsts map[int32]int // by decision of the game
	path   []int32       // each player's sequence so far
}

// newSequenceForm builds the sequence form of the piece at a node, without the players who have no choice in it.
func (s *solver) newSequenceForm(root int) (*sequenceForm, error) {
	players := len(s.game.Players)
	b := formBuilder{solver: s, firsts: map[int32]int{}, path: make([]int32, players)}
	b.players = slices.Repeat([]playerSequences{{size: 1}}, players)
	b.walk(root, one)
	if b.pastMemory() {
		return nil, ErrMemory
	}
	f := &sequenceForm{stopped: s.ctx.Err, chances: b.chances, payoffs: b.payoffs}
	for player, own := range b.players {
		if err := s.ctx.Err(); err != nil {
			return nil, err
		}
		if own.size > 1 {
			own.weights = s.leafWeights(f, player)
			f.players = append(f.players, own)
		}
	}
	return f, s.ctx.Err()
}

// bytesPerLeaf is the memory that exact arithmetic was measured to take, for each leaf and player.
const bytesPerLeaf = 200

func (b *formBuilder) pastMemory() bool {
	return bytesPerLeaf*int64(len(b.chances))*int64(len(b.players)) > b.game.MaxMemory
}

func (b *formBuilder) walk(at int, chance *big.Rat) {
	n := b.game.Tree().Nodes[at]
	switch {
	case b.ctx.Err() != nil || b.pastMemory():
	case b.values[at] != nil:
		b.chances = append(b.chances, chance)
		b.payoffs = append(b.payoffs, b.values[at])
		for p, sequence := range b.path {
			b.players[p].last = append(b.players[p].last, sequence)
		}
	case n.Player == engine.ChanceNode:
		for i := range int(n.Count) {
			b.walk(int(n.First)+i, b.roundIfLong(new(big.Rat).Mul(chance, b.chanceOf(n, i))))
		}
	case !chooses(n):
		b.walk(int(n.First), chance)
	default:
		own := &b.players[n.Player]
		before := b.path[n.Player]
		first, ok := b.firsts[n.Ref]
		if !ok {
			first = own.size
			b.firsts[n.Ref] = first
			source := &b.game.Decisions[n.Ref]
			own.decisions = append(own.decisions, decision{int(before), first, int(n.Count), source})
			own.size += int(n.Count)
		}
		for a := range n.Count {
			b.path[n.Player] = int32(first) + a
			b.walk(int(n.First+a), chance)
		}
		b.path[n.Player] = before
	}
}

// leafWeights returns a player's payoff at each leaf times its chance, as the least integers that a shift and a
// positive scale of the payoffs give. If those are too long they are rounded.
func (s *solver) leafWeights(f *sequenceForm, player int) []*big.Int {
	products := make([]*big.Rat, len(f.chances))
	known := map[[2]*big.Rat]*big.Rat{}
	for leaf, chance := range f.chances {
		key := [2]*big.Rat{chance, f.payoffs[leaf][player]}
		if known[key] == nil {
			x := new(big.Rat).Sub(key[1], f.payoffs[0][player])
			known[key] = x.Mul(x, chance)
		}
		products[leaf] = known[key]
	}
	weights, _ := rational.Integers(products, s.MaxBits)
	if weights == nil {
		s.rounded = true
		weights = roundedIntegers(products)
	}
	gcd := new(big.Int)
	for _, w := range weights {
		if gcd.BitLen() != 1 {
			gcd.GCD(nil, nil, gcd, w)
		}
	}
	if gcd.BitLen() > 1 {
		for leaf, w := range weights {
			weights[leaf] = new(big.Int).Quo(w, gcd)
		}
	}
	return weights
}

// roundedIntegers scales the values so that the largest has about roundedBits, and rounds them.
func roundedIntegers(values []*big.Rat) []*big.Int {
	top := -1 << 30
	for _, x := range values {
		if x.Sign() != 0 {
			top = max(top, x.Num().BitLen()-x.Denom().BitLen())
		}
	}
	integers := make([]*big.Int, len(values))
	var near big.Float
	for i, x := range values {
		near.SetPrec(roundedBits).SetRat(x)
		integers[i], _ = near.SetMantExp(&near, roundedBits-top).Int(nil)
	}
	return integers
}
