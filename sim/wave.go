package sim

import (
	"context"
	"math"

	"github.com/nashlab/nashlab/internal/random"
)

// waveSize is how many matches one goroutine has in flight. They advance a step at
// a time together, so that none waits for memory and no branch is mispredicted.
const waveSize = 512

// wave plays matches on a machine. It allocates nothing after it is made.
type wave struct {
	*machine
	streams [4]random.Stream // several, because each draw waits for the one before
	counts  []int64          // of each ending

	draws       [waveSize]uint32
	live, ended [waveSize]link
	// With rewards on the way: what each of those has been paid.
	paid, paidAtEnd [waveSize]float64
}

func newWave(m *machine) *wave { return &wave{machine: m, counts: make([]int64, m.endings())} }

func (w *wave) play(ctx context.Context, seed uint64, block, matches int64, into *tally) error {
	for i := range w.streams {
		w.streams[i].Reset(seed, "matches", block*int64(len(w.streams))+int64(i))
	}
	for ; matches > 0; matches -= waveSize {
		n := int(min(matches, waveSize))
		if err := w.finish(ctx, n, into); err != nil {
			return err
		}
		if w.hasRewards {
			w.tallyTotals(n, into)
			continue
		}
		for _, ending := range w.ended[:n] {
			w.counts[uint32(ending)]++
		}
	}
	for ending, n := range w.counts {
		if n > 0 {
			into.add(n, w.payoffsOf(ending), w.payoffsOf(ending))
			if ^place(ending) == w.endless {
				into.endless += n
			}
		}
	}
	clear(w.counts)
	return nil
}

// finish plays n matches to their ends, which it leaves in w.ended.
func (w *wave) finish(ctx context.Context, n int, into *tally) error {
	live, start := n, &w.live
	if w.root&endFlag != 0 {
		live, start = 0, &w.ended
	}
	for i := range start[:n] {
		start[i] = w.root
	}
	if w.hasRewards {
		clear(w.paid[:n])
	}
	for steps := 0; live > 0; steps++ {
		if steps%1024 == 0 && ctx.Err() != nil {
			return ctx.Err()
		}
		w.draw(live)
		var moves int64
		if w.hasRewards {
			live, moves = w.stepPaying(live, n-live)
		} else {
			live, moves = w.step(live, n-live)
		}
		into.moves += moves
	}
	return nil
}

// draw makes at least n draws, two from each 64 random bits.
func (w *wave) draw(n int) {
	for i := 0; i < n; i += 8 {
		out := (*[8]uint32)(w.draws[i:])
		a, b, c, d := w.streams[0].Uint64(), w.streams[1].Uint64(), w.streams[2].Uint64(), w.streams[3].Uint64()
		out[0], out[1], out[2], out[3] = uint32(a), uint32(a>>32), uint32(b), uint32(b>>32)
		out[4], out[5], out[6], out[7] = uint32(c), uint32(c>>32), uint32(d), uint32(d>>32)
	}
}

// step takes each of n live matches through one fork. Every result is written to
// both lists, and only the count of the list where it belongs goes up.
func (w *wave) step(n, ended int) (live int, moves int64) {
	threshold, next := w.threshold, w.next
	for i, at := range w.live[:n] {
		u := w.draws[i%waveSize]
		slot := uint(uint32(at) + u&uint32(at>>maskShift)&maskBits)
		side := uint(uint64(threshold[slot])-uint64(u)) >> 63
		if u == threshold[slot] {
			side = w.breakTie(slot)
		}
		moves += int64(at >> moveShift)
		to := next[2*slot+side]
		w.live[uint(live)%waveSize], w.ended[uint(ended+i-live)%waveSize] = to, to
		live += int(^to >> endShift)
	}
	return live, moves
}

// stepPaying is step for a course with rewards on the way.
func (w *wave) stepPaying(n, ended int) (live int, moves int64) {
	threshold, next, gain := w.threshold, w.next, w.gain
	for i, at := range w.live[:n] {
		u := w.draws[i%waveSize]
		slot := uint(uint32(at) + u&uint32(at>>maskShift)&maskBits)
		side := uint(uint64(threshold[slot])-uint64(u)) >> 63
		if u == threshold[slot] {
			side = w.breakTie(slot)
		}
		moves += int64(at >> moveShift)
		to, paid := next[2*slot+side], w.paid[i%waveSize]+gain[2*slot+side]
		on, off := uint(live)%waveSize, uint(ended+i-live)%waveSize
		w.live[on], w.paid[on], w.ended[off], w.paidAtEnd[off] = to, paid, to, paid
		live += int(^to >> endShift)
	}
	return live, moves
}

func (w *wave) breakTie(slot uint) (side uint) {
	if w.streams[0].Float64() < w.remainder[slot] {
		return 0
	}
	return 1
}

// tallyTotals counts n ended matches of a markov game with rewards on the way.
func (w *wave) tallyTotals(n int, into *tally) {
	var wins, losses int64
	sum, squares := 0.0, 0.0
	for i, ending := range w.ended[:n] {
		total := settled(w.paidAtEnd[i] + w.payoffs[2*uint32(ending)])
		w.paidAtEnd[i] = total
		sum += total
		wins, losses = wins+count(total > 0), losses+count(total < 0)
		into.endless += count(^place(ending) == w.endless)
	}
	mean := sum / float64(n)
	for _, total := range w.paidAtEnd[:n] {
		squares += float64((total - mean) * (total - mean))
	}
	draws := int64(n) - wins - losses
	seats := [2]seatTally{{mean, squares, [3]int64{wins, draws, losses}}, {0 - mean, squares, [3]int64{losses, draws, wins}}}
	into.merge(&tally{matches: int64(n), seats: seats[:]})
}

// settled makes a draw of rewards that cancel but for rounding error, as 0.1 + 0.2 - 0.3 do.
func settled(total float64) float64 {
	if math.Abs(total) < 1e-13 {
		return 0
	}
	return total
}

// count compiles to a flag, not a branch.
func count(yes bool) int64 {
	if yes {
		return 1
	}
	return 0
}
