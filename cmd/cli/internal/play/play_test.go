package play

import (
	"context"
	"errors"
	"io"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/nashlab/nashlab/games"
	"github.com/nashlab/nashlab/internal/script"
	"github.com/nashlab/nashlab/sim"
)

const (
	// Against even odds, high pays 2, middle 1.5 and low 0.5.
	oneMove = `
def actions(p, player): return ["low", "middle", "high"] if player == 0 else [10, 1]
def payoff(p, c): return [{"low": 0, "middle": 1, "high": 1.5}[c[0]] + int(c[1] == 1), c[1]]`

	pennies = `
players = ["Even", "Odd\x1b"]
def start(p): return go("round one")
def actions(p, state, player): return ["heads", "tails"] if player == 1 else ["HEADS", "TAILS"]
def step(p, state, a, b):
    gain = 1 if a.lower() == b else -1
    return go("round two", reward = gain) if state == "round one" else end(gain)`

	// The first player sees a secret and whispers.
	// The second, who hears nothing, may stop for 1, or go on to get 0 or 5.
	secret = `
def start(p): return chance([(1, go((s,))) for s in ["secret A", "secret B"]])
def turn(p, state): return int(len(state) > 1)
def observe(p, state, player): return state if player == 0 else "door %d" % (len(state) - 1)
def actions(p, state, player): return ["secret C", "secret D"] if player == 0 else ["stop", "stay"]
def step(p, state, action):
    if len(state) == 3:
        return end([0, 5 if action == "stop" else 0])
    return end([0, 1]) if action == "stop" else go(state + (action,), reward = [77, 0])`

	endless = `
def start(p): return go(0)
def actions(p, state, player): return ["idle"]
def step(p, state, a, b): return go(1 - state)`
)

func uniform(t *testing.T, source string) (*games.Game, []sim.Contestant) {
	t.Helper()
	game, err := script.Compile(t.Context(), "g.star", []byte(source), "", games.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return game, slices.Repeat([]sim.Contestant{{Strategy: new(game.Uniform())}}, len(game.Players()))
}

func play(t *testing.T, source string, seat int, matches int64, input string) string {
	t.Helper()
	var out strings.Builder
	game, seats := uniform(t, source)
	s := Session{
		Game:    game,
		Seats:   seats,
		Seat:    seat,
		Matches: matches,
		In:      strings.NewReader(input),
		Out:     &out,
		Echo:    true,
	}
	if err := s.Play(t.Context()); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func expect(t *testing.T, got string, patterns ...string) {
	t.Helper()
	for _, pattern := range patterns {
		if !regexp.MustCompile(pattern).MatchString(got) {
			t.Errorf("no %s in:\n%s", pattern, got)
		}
	}
}

func TestCostsInOneMove(t *testing.T) {
	expect(t, play(t, oneMove, 0, 3, "low\nM\n３\r\n"),
		`low +1.5 +high`, `middle +0.5 +high`, `high +0 +high`, `In 3 matches .* cost you 0.666667 a match`,
		`best play in your seat gets 2 `)
}

func TestCostAssumesTheBestPlayAfterwards(t *testing.T) {
	expect(t, play(t, secret, 1, 1, "stop\n"), `door 1 +stop +4 +stay`, `You got 1, and your moves cost you 4`)
	expect(t, play(t, secret, 1, 1, "stay\nstay\n"), `door 1 +stay +0 `, `door 2 +stay +5 +stop`)
}

func TestNothingHiddenIsShownDuringAMatch(t *testing.T) {
	during, after, _ := strings.Cut(play(t, secret, 1, 1, "stay\nstop\n"), "What happened")
	if strings.Contains(during, "secret") || strings.Contains(during, "77") || !strings.Contains(after, "secret") {
		t.Errorf("during:\n%s\nafter:\n%s", during, after)
	}
	if got := play(t, secret, 1, 1, "stay\nquit\n"); strings.Contains(got, "secret") {
		t.Errorf("an unfinished match was revealed:\n%s", got)
	}
	// The first player has already chosen when the second is asked.
	parts := strings.Split(play(t, pennies, 1, 1, "heads\ntails\n"), "Your move (")
	for i, want := range []int{0, 1, 1} {
		if got := strings.Count(parts[i], "Even:"); got != want {
			t.Errorf("part %d shows %d of the other's moves:\n%s", i, got, parts[i])
		}
	}
}

func TestBadInputAsksAgain(t *testing.T) {
	got := play(t, secret, 1, 1, "st\n\n0\n3\n\x1b[2J\n?\n"+strings.Repeat("x", 100_000)+"\nSTO")
	if strings.Count(got, "is not one of your moves") != 5 || strings.Count(got, "Your move (") != 8 ||
		strings.Contains(got, "\x1b") {
		t.Error(got)
	}
	expect(t, got, "You got 1,")
}

func TestNumbersAreBidsWhereActionsAreNumbers(t *testing.T) {
	expect(t, play(t, oneMove, 1, 2, "2\n1\n10.0\n"), `Your move \(10, 1\)`, `"2" is not one`,
		`(?s)You got 1,.*You got 10,`)
}

func TestLeaving(t *testing.T) {
	for _, input := range []string{"heads\n", "heads\nq\nheads\n"} {
		got := play(t, pennies, 1, 5, input)
		if expect(t, got, "Left unfinished", `round one +heads +0`); strings.Contains(got, "Match 2") {
			t.Error(got)
		}
	}
	in, typing := io.Pipe()
	defer func() { _ = typing.Close() }()
	ctx, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
	defer cancel()
	game, seats := uniform(t, pennies)
	err := (Session{Game: game, Seats: seats, Matches: 1, In: in, Out: io.Discard}).Play(ctx)
	if !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("an interrupted session ended with %v", err)
	}
}

func trace(t *testing.T, source string, matches int64) string {
	t.Helper()
	var out strings.Builder
	game, seats := uniform(t, source)
	if err := Trace(t.Context(), &out, game, seats, matches, 1); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestTraceFollowsTheRules(t *testing.T) {
	got := trace(t, pennies, 20)
	rounds := regexp.MustCompile(`State: round \w+\n +Even: (\w+)\n +Odd\\x1b: (\w+)\n +Even gets (-?1),`).FindAllStringSubmatch(got, -1)
	wins := 0
	for _, r := range rounds {
		if strings.EqualFold(r[1], r[2]) != (r[3] == "1") {
			t.Errorf("wrongly paid: %s", r[0])
		} else if r[3] == "1" {
			wins++
		}
	}
	if len(rounds) != 40 || wins < 8 || wins > 32 || strings.Count(got, "In all") != 20 ||
		got != trace(t, pennies, 20) {
		t.Errorf("%d wins in %d rounds:\n%s", wins, len(rounds), got)
	}
	expect(t, trace(t, secret, 1), `chance: branch [12] of 2 \(50%\)`, `Player 2 \[door 1\]: st`)
}

func TestEndlessPlayIsStopped(t *testing.T) {
	expect(t, trace(t, endless, 1), `Stopped after 1000 moves`)
	expect(t, play(t, endless, 0, 1, ""), `Stopped after 1000 moves`)
}

func TestFindSeat(t *testing.T) {
	game, _ := uniform(t, pennies)
	for typed, want := range map[string]int{"even": 0, "1": 0, "2": 1, "0": -1, "3": -1, "Evne": -1} {
		if got, err := FindSeat(game, typed); (err != nil) != (want < 0) || err == nil && got != want {
			t.Errorf("%s is seat %d, %v", typed, got, err)
		}
	}
}
