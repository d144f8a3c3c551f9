package gambit

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/nashlab/nashlab/games"
	"github.com/nashlab/nashlab/internal/engine"
)

// Each wanted file loads in Gambit 16.7 and in OpenSpiel, unless its warnings say otherwise.
func TestFilesKeepToWhatPeersRead(t *testing.T) {
	const head = `EFG 2 R "g" { "A" } ""` + "\n"
	const end = ` t "" 0`
	longChance := head + `c "" 1 "" { "a" 1/3000000000 "b" 2999999999/3000000000 } 0` + end + end
	for _, c := range []struct {
		source   string
		write    writeFunc
		portable bool
		want     string
		warning  string
	}{
		{source: head + `c "" 1 "" { "" 1/4 "" 1/4 "x" 1/4 " x" 1/4 } 0` + strings.Repeat(end, 4), write: WriteTree,
			want: `{ "1" 1/4 "2" 1/4 "x" 1/4 "x#2" 1/4 }`},
		{source: head + "p \"\" 1 1 \" a \n b\" { \" \" \"c\t\" } 0 p \"\" 1 2 \"a b\" { \"d\" } 0" + end + end,
			write: WriteTree, want: `"a b" { "1" "c" } 0` + "\n" + `p "" 1 2 "a b#2"`},
		{source: head + `p "" 1 1 "\"a\"" { "b\\" } 0` + end, write: WriteTree,
			want: `"'a'" { "b/" }`, warning: "labels are changed"},
		{source: `NFG 1 R "g" { "}" } { 1 } 0`, write: WriteNormal, want: `{ "(})" }`, warning: "labels are changed"},
		{source: head + `p "" 1 1 "" { "石" } 0` + end, write: WriteTree, want: `"石"`, warning: "not ASCII"},
		{source: head + `p "" 1 1 "" { "石" } 0` + end, write: WriteTree, portable: true, want: `"<U+77F3>"`},
		{source: `NFG 1 R "g" { "A" "B" } { 2 1 } 1 2 3 1/3`, write: WriteNormal, want: "{ 2 1 }\n\n1 2  3 1/3\n"},
		{
			source:  `NFG 1 R "g" { "A" } { { "x" } } 1`,
			write:   WriteNormal,
			want:    `{ { "x" } }`,
			warning: "names its actions",
		},
		{source: `NFG 1 R "g" { "A" } { { "x" } } 1`, write: WriteNormal, portable: true, want: "{ 1 }"},
		{source: `NFG 1 R "g" { "A" } { 1 } 3/10000000000`, write: WriteNormal, want: "\n0.0000000003\n"},
		{source: longChance, write: WriteTree, want: "1/3000000000", warning: "misreads"},
		{source: longChance, write: WriteTree, portable: true, warning: "rounded",
			want: `"a" 0.0000000003333333333333333 "b" 0.9999999996666666666666667`},
	} {
		var file, warnings strings.Builder
		options := WriteOptions{
			Portable: c.portable,
			Warn:     func(warning error) { warnings.WriteString(warning.Error()) },
		}
		if err := c.write(t.Context(), &file, read(t, c.source), options); err != nil {
			t.Fatal(err)
		}
		if !strings.Contains(file.String(), c.want) {
			t.Errorf("%s\nlacks %s", file.String(), c.want)
		}
		if got := warnings.String(); !strings.Contains(got, c.warning) || (got == "") != (c.warning == "") {
			t.Errorf("%s: warned %q, want %q", c.source, got, c.warning)
		}
	}
}

// diamonds reaches its later states by several paths. One state has the name that a copy of another would get.
type diamonds struct{}

func (diamonds) Start() games.Outcome[string] { return games.Go("r") }

func (diamonds) Actions(state string, player int) []string {
	return []string{"a", "b", "c"}[:1+(len(state)+player)%3]
}

func (diamonds) Step(state string, actions []int) games.Outcome[string] {
	rewards := make([]games.Number, len(actions))
	for p, a := range actions {
		rewards[p] = games.Int((3*a + (p+2)*actions[0] + 5*actions[len(actions)-1] + len(state)) % 7)
	}
	next, goesOn := map[string]string{"r": "s", "s": "s#2"}[state]
	if !goesOn {
		return games.End[string](rewards...)
	}
	return games.Go(next, rewards...).Discounted(games.Fraction(1+actions[0], 2))
}

func TestUnrollingAnyPlayersAndPayoffs(t *testing.T) {
	for players := 1; players <= 4; players++ {
		game, err := games.NewStochastic(t.Context(), diamonds{}, games.Options{Players: make([]string, players)})
		if err != nil {
			t.Fatal(err)
		}
		var file strings.Builder
		if err := WriteTree(t.Context(), &file, game, quietly); err != nil {
			t.Fatal(err)
		}
		tree := read(t, file.String())
		if diff := cmp.Diff(game.Uniform().Evaluate(), tree.Uniform().Evaluate(), near); diff != "" {
			t.Errorf("%d players: %s", players, diff)
		}
		foreseen := formOf(game).(markovForm).unrolledSize().nodes
		if written := engine.Unwrap(tree).Form.Size(); int(foreseen) != written {
			t.Errorf("%d players: %v nodes were foreseen, and %d written", players, foreseen, written)
		}
		sets := map[[2]string]string{} // by player and label
		for line := range strings.Lines(file.String()) {
			if words := strings.Fields(line); len(words) > 0 && words[0] == "p" {
				key := [2]string{words[2], words[4]}
				if set, seen := sets[key]; seen && set != words[3] {
					t.Fatalf("%d players: two information sets are %v", players, key)
				}
				sets[key] = words[3]
			}
		}
	}
}
