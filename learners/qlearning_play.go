package learners

import "github.com/nashlab/nashlab/internal/num/random"

// This file holds the moves of Q-learning in a markov game.

// play counts a match that chance ends before anyone moves as one move.
func (k *qMarkov) play(l *qLearner, moves int64) {
	end := int64(k.markov.States())
	for moves > 0 {
		if k.state == end {
			k.state = int64(k.outcomes[k.draw(l, int(k.outcomeOf[0]))].next)
		}
		if k.state != end {
			moves = k.playMatch(l, moves)
			continue
		}
		moves--
		l.age()
	}
}

// draw picks an outcome of the lottery that starts at first.
func (k *qMarkov) draw(l *qLearner, first int) int {
	if siblings := k.outcomes[first].siblings; siblings > 1 {
		return first + random.Pick(l.random.Uint64(), k.probs[first:][:siblings])
	}
	return first
}

// playMatch plays until the match ends or no moves are left, and returns how many are.
func (k *qMarkov) playMatch(l *qLearner, moves int64) int64 {
	for end := int64(k.markov.States()); moves > 0 && k.state != end; {
		var uniform float64
		moves, uniform = k.playGreedily(l, moves)
		if uniform >= 0 {
			k.move(l, uniform)
			moves--
		}
	}
	return moves
}

// move plays any one move, for which the first uniform number has been drawn.
func (k *qMarkov) move(l *qLearner, uniform float64) {
	players := l.players
	n := len(players)
	state := int(k.state)
	here := l.decisions[state*n:][:n]
	i := int(k.cells[k.firstCell[state]+l.choose(players, here, uniform)])
	if k.outcomes[i].siblings > 1 {
		i = k.draw(l, i)
	}
	outcome := k.outcomes[i]
	rewards := k.rewards[i*n:][:n]
	next := l.decisions[int(outcome.next)*n:][:n]
	changed := false
	for p := range players {
		player := &players[p]
		d := &here[p]
		greedy := d.greedy
		value := player.blend(l.q[player.place], rewards[p]+float64(outcome.discount*next[p].best))
		l.q[player.place] = value
		player.age()
		if !d.note(player.place, value) || d.greedy != greedy {
			changed = true
		}
	}
	k.state = int64(outcome.next)
	if changed {
		k.rankState(l, state)
	}
}

// playGreedily is [qMarkov.move] for the moves that most of a run consists of: nobody explores, and chance has no say.
// It returns how many moves are left, and the uniform number of the move that it cannot play, or -1 if it drew none.
func (k *qMarkov) playGreedily(l *qLearner, moves int64) (left int64, uniform float64) {
	players := l.players
	n := len(players)
	// The chance that anyone explores is at most this, and only falls. The factor covers rounding.
	bound := 0.0
	for p := range players {
		bound += players[p].epsilon
	}
	bound *= 1 + 1e-9
	if n == 2 {
		return k.playGreedilyForTwo(l, moves, bound)
	}
	for ; moves > 0; moves-- {
		state := int(k.state)
		if state >= len(k.greedy) {
			break
		}
		uniform := l.uniform()
		outcome := &k.greedy[state]
		if uniform < bound || outcome.siblings > 1 {
			return moves, uniform
		}
		k.state = int64(outcome.next)
		here := l.decisions[state*n:][:n]
		next := l.decisions[int(outcome.next)*n:][:n]
		overtaken := false
		for p := range players {
			player := &players[p]
			d := &here[p]
			value := player.blend(d.best, d.reward+float64(outcome.discount*next[p].best))
			d.best = value
			if value <= d.runnerUp {
				overtaken = true
			}
			l.q[d.greedy] = value
			player.age()
		}
		if overtaken {
			k.rankState(l, state)
			return moves - 1, -1
		}
	}
	return moves, -1
}

// playGreedilyForTwo is the loop of [qMarkov.playGreedily] unrolled for two players, so that it runs in registers.
func (k *qMarkov) playGreedilyForTwo(l *qLearner, moves int64, bound float64) (left int64, uniform float64) {
	players := (*[2]qPlayer)(l.players)
	state := int(k.state)
	here := (*[2]qDecision)(l.decisions[2*state:])
	for ; moves > 0 && state < len(k.greedy); moves-- {
		uniform := l.uniform()
		outcome := &k.greedy[state]
		if uniform < bound || outcome.siblings > 1 {
			return moves, uniform
		}
		k.state = int64(outcome.next)
		next := (*[2]qDecision)(l.decisions[2*k.state : 2*k.state+2])
		first := players[0].blend(here[0].best, here[0].reward+float64(outcome.discount*next[0].best))
		second := players[1].blend(here[1].best, here[1].reward+float64(outcome.discount*next[1].best))
		here[0].best = first
		here[1].best = second
		l.q[here[0].greedy] = first
		l.q[here[1].greedy] = second
		players[0].age()
		players[1].age()
		if first <= here[0].runnerUp || second <= here[1].runnerUp {
			k.rankState(l, state)
			return moves - 1, -1
		}
		state = int(outcome.next)
		here = next
	}
	return moves, -1
}

// rankState finds the greedy actions of a state where they are in doubt, and what comes of playing them.
func (k *qMarkov) rankState(l *qLearner, state int) {
	n := len(l.players)
	here := l.decisions[state*n:][:n]
	cell := 0
	for p := range here {
		d := &here[p]
		if d.best <= d.runnerUp {
			d.rank(l.q)
		}
		cell = cell*d.actions + d.greedy - d.first
	}
	i := int(k.cells[k.firstCell[state]+cell])
	k.greedy[state] = k.outcomes[i]
	for p, reward := range k.rewards[i*n:][:n] {
		here[p].reward = reward
	}
}

func (k *qMarkov) ranked(l *qLearner) {
	for state := range k.greedy {
		k.rankState(l, state)
	}
}
