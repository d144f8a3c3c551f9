package gambit

import (
	"context"
	"fmt"
	"io"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/nashlab/nashlab/games"
	"github.com/nashlab/nashlab/internal/engine"
	"github.com/nashlab/nashlab/internal/fault"
	"github.com/nashlab/nashlab/internal/parse"
	"github.com/nashlab/nashlab/internal/testutil/testgames"
)

type writeFunc func(context.Context, io.Writer, *games.Game, WriteOptions) error

var quietly = WriteOptions{Warn: func(error) {}}

func rewrite(t *testing.T, game *games.Game, write writeFunc) *games.Game {
	t.Helper()
	var b strings.Builder
	if err := write(t.Context(), &b, game, quietly); err != nil {
		t.Fatal(err)
	}
	return read(t, b.String())
}

// checkRoundTrip goes by the digest, which covers labels, moves and exact numbers.
func checkRoundTrip(t *testing.T, game *games.Game) {
	t.Helper()
	write := WriteTree
	if game.Form() == games.Normal {
		write = WriteNormal
	}
	if again := rewrite(t, game, write); again.Digest() != game.Digest() {
		t.Errorf("the game changed: %s", cmp.Diff(game.Decisions(), again.Decisions()))
	}
}

// randomRules are a normal-form game and a tree at once, with awkward numbers, and awkward labels that need no change.
type randomRules struct {
	random  *rand.Rand
	players int
}

func (r randomRules) labels(n int) (labels []string) {
	pieces := []string{"a", "石", "'", `\a`, `\\a`, "a b", ",", "{", "}}", "#2"}
	for range n {
		label := ""
		for range 1 + r.random.IntN(3) {
			label += pieces[r.random.IntN(len(pieces))]
		}
		labels = append(labels, label)
	}
	return labels
}

func (r randomRules) Actions(int) []string { return r.labels(1 + r.random.IntN(3)) }

func (r randomRules) Payoffs([]int) (payoffs []games.Number) {
	for range r.players {
		payoffs = append(payoffs, games.Fraction(r.random.IntN(19)-9, []int{1, 1, 7, 1 << 40}[r.random.IntN(4)]))
	}
	return payoffs
}

// randomTree is seen whole by both players; its states are their depths.
type randomTree struct{ randomRules }

func (r randomTree) Start() games.Outcome[int] { return r.Step(0, 0) }
func (r randomTree) Turn(int) int              { return r.random.IntN(r.players) }
func (r randomTree) Observe(int) *infoSet      { return &infoSet{name: r.labels(1)[0]} }

func (r randomTree) Step(depth, _ int) games.Outcome[int] {
	switch {
	case depth+r.random.IntN(3) > 3:
		return games.End[int](r.Payoffs(nil)...)
	case r.random.IntN(3) > 0:
		return games.Go(depth+1, r.Payoffs(nil)...)
	}
	var branches []games.Branch[int]
	for i, name := range parse.Unique(r.labels(2)) {
		weight := games.Int(i + r.random.IntN(3))
		branches = append(branches, games.Branch[int]{Weight: weight, Name: name, Outcome: r.Step(depth+1, 0)})
	}
	return games.Chance(branches...)
}

func TestRandomGamesRoundTrip(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 300 {
		rules := randomRules{random, 1 + random.IntN(3)}
		options := games.Options{Name: rules.labels(1)[0], Players: rules.labels(rules.players)}
		normal, err := games.NewNormal(t.Context(), rules, options)
		if err != nil {
			t.Fatal(err)
		}
		checkRoundTrip(t, normal)
		if rewrite(t, rewrite(t, normal, WriteTree), WriteNormal).Digest() != normal.Digest() {
			t.Errorf("the game changed on its way through a tree: %v", normal.Decisions())
		}
		tree, err := games.NewTree(t.Context(), randomTree{rules}, options)
		if err != nil {
			t.Fatal(err)
		}
		checkRoundTrip(t, tree)
	}
}

func TestCatalogRoundTrips(t *testing.T) {
	for _, name := range []string{"kuhn", "leduc", "boxed-pigs", "cournot"} {
		checkRoundTrip(t, testgames.Open(t, name))
	}
}

func TestUnrollingKeepsPayoffsAndBestResponses(t *testing.T) {
	for _, name := range []string{"ecard", "ecard:variant=keep-all,rounds=3", "goldrush:coins=3,chips=4"} {
		game := testgames.Open(t, name)
		tree := rewrite(t, game, WriteTree)
		if diff := cmp.Diff(game.Uniform().Evaluate(), tree.Uniform().Evaluate(), near); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
		foreseen := formOf(game).(markovForm).unrolledSize().nodes
		if written := engine.Unwrap(tree).Form.Size(); int(foreseen) != written {
			t.Errorf("%s: %v nodes were foreseen, and %d written", name, foreseen, written)
		}
	}
}

// Kuhn's paper gives the players 27 and 64 pure strategies.
func TestNormalFormOfKuhnPoker(t *testing.T) {
	tree := testgames.Open(t, "kuhn")
	normal := rewrite(t, tree, WriteNormal)
	got := fmt.Sprint(formOf(normal).(normalForm).normal.Shape, formOf(tree).(treeForm).countProfiles())
	if got != "[27 64] 1728" {
		t.Errorf("shape and count %s", got)
	}
	// The second player moves once, so an even mix of plans is the uniform strategy.
	inTree := tree.Uniform().Evaluate()
	inTable := normal.Uniform().Evaluate()
	if diff := cmp.Diff(inTree.BestResponse[0], inTable.BestResponse[0], near); diff != "" {
		t.Error(diff)
	}
}

func TestWritingRefuses(t *testing.T) {
	for _, c := range []struct {
		game  string
		write writeFunc
		want  string
	}{
		{"bobozan", WriteTree, "lies on a cycle"},
		{"goldrush:coins=15,chips=20", WriteTree, "nodes, more than the limit"},
		{"ecard", WriteNormal, "export it to .efg"},
		{"leduc", WriteNormal, "cells, more than the limit"},
	} {
		var b strings.Builder
		err := c.write(t.Context(), &b, testgames.Open(t, c.game), quietly)
		if !fault.IsInput(err) || !strings.Contains(err.Error(), c.want) || b.Len() > 0 {
			t.Errorf("%s: got %v after %d bytes, want %q", c.game, err, b.Len(), c.want)
		}
	}
}
