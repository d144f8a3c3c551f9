package agents

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
	"time"

	"github.com/kballard/go-shellquote"

	"github.com/nashlab/nashlab/games"
	"github.com/nashlab/nashlab/internal/fault"
	"github.com/nashlab/nashlab/internal/parse"
	"github.com/nashlab/nashlab/internal/text"
	"github.com/nashlab/nashlab/sim"
)

const (
	execName       = "exec"
	defaultTimeout = 10 * time.Second
)

// program checks the command of "exec:COMMAND".
func (o Options) program(command string) (opener, error) {
	words, err := shellquote.Split(command)
	switch {
	case err != nil:
		return nil, fault.Inputf("the command %s cannot be split into words: %s",
			parse.Quote(command), strings.ToLower(err.Error()))
	case len(words) == 0:
		return nil, fault.Inputf(`exec needs a command, as in "exec:python3 bot.py"`)
	case !o.AllowExec:
		return nil, fault.Inputf("%s would start a program; if you trust it, give %s",
			parse.Quote(execName+":"+command), fault.Option("AllowExec"))
	}
	return func(_ context.Context, game *games.Game) (sim.Contestant, error) {
		newAgent := func(ctx context.Context, seat sim.Seat) (sim.Agent, error) {
			process, err := startProcess(ctx, words, o.Dir, cmp.Or(o.Timeout, defaultTimeout))
			if err != nil {
				return nil, err
			}
			agent := &programAgent{process: process, player: seat.Player}
			agent.history = newHistory(game, seat, agent.remember)
			return agent, nil
		}
		return sim.Contestant{ID: execName + ":" + text.Shell(words...), New: newAgent, External: true}, nil
	}, nil
}

// programAgent speaks the protocol of docs/agents.md with a process.
type programAgent struct {
	*process
	player  int
	history history
	entries [][]string
}

type actMessage struct {
	Type     string     `json:"type"`
	Player   int        `json:"player"`
	Decision string     `json:"decision"`
	Actions  []string   `json:"actions"`
	History  [][]string `json:"history"`
}

type endMessage struct {
	Type    string    `json:"type"`
	Payoffs []float64 `json:"payoffs"`
}

func (a *programAgent) remember(entry []string) { a.entries = append(a.entries, entry) }

func (a *programAgent) Start(rand.Source) error {
	a.entries = [][]string{} // not nil, which JSON writes as null
	return nil
}

func (a *programAgent) Act(view *sim.View) (int, error) {
	actions := view.Actions()
	question, _ := json.Marshal(actMessage{"act", a.player, view.Decision(), actions, a.entries}) // cannot fail
	answer, err := a.ask(question)
	if err != nil {
		return 0, fmt.Errorf("at the decision %s, %w", parse.Quote(view.Decision()), err)
	}
	action := findAnswer(answer, actions)
	if action < 0 {
		return 0, fmt.Errorf("at the decision %s, %w", parse.Quote(view.Decision()),
			a.fail("answered %s, but the actions are %s; anything else belongs on standard error",
				parse.Quote(answer), text.Truncate(strings.Join(actions, ", "), 100)))
	}
	a.history.acted(view, action)
	return action, nil
}

// findAnswer takes an action's name bare, or as a string of JSON.
func findAnswer(answer string, actions []string) int {
	action := parse.FindAction(answer, actions)
	var unquoted string
	if action < 0 && strings.HasPrefix(answer, `"`) && json.Unmarshal([]byte(answer), &unquoted) == nil {
		return parse.FindAction(unquoted, actions)
	}
	return action
}

func (a *programAgent) Observe(observation *sim.Observation) error {
	a.history.observed(observation)
	if observation.Payoffs == nil {
		return nil
	}
	message, err := json.Marshal(endMessage{"end", observation.Payoffs})
	if err != nil {
		return err
	}
	return a.tell(message)
}
