package catalog

import (
	"github.com/nashlab/nashlab/internal/num/portable"
)

// The sizes below are the bytes that the compiler counts against the memory limit, or a little more,
// so that a game which is too large is refused at once rather than after filling the memory.

func markovBytes(states, cells, branches float64) float64 { return 350*states + 8*cells + 48*branches }

func normalBytes(players, profiles, distinctPayoffs float64) float64 {
	return 12*players*profiles + 160*distinctPayoffs
}

func treeBytes(players, nodes, terminals, decisions float64) float64 {
	return 32*nodes + 16*players*terminals + 340*decisions
}

func factorial(n int) float64 { return portable.Gamma(float64(n) + 1) }
