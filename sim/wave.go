package sim

import (
	"context"
	"math"
	"unsafe"

	"github.com/nashlab/nashlab/internal/num/random"
	"github.com/nashlab/nashlab/internal/num/vec"
)

// waveSize is how many matches one goroutine has in flight. They advance a step at
// a time together, so that none waits for memory and no branch is mispredicted.
const waveSize = 1 << matchBits

// wave plays matches on a machine. It allocates nothing after it is made.
type wave[D bitsOfDraw] struct {
	*machine
	streams [4]random.Stream // several, because each draw waits for the one before
	counts  []int64          // of each ending

	draws       [waveSize]D
	live, ended [waveSize + vec.Width]link
	paid        [waveSize]float64 // the rewards on the way, by the match's number
}

func newWave(m *machine) player {
	counts := make([]int64, m.endings())
	if m.drawBits == 16 {
		return &wave[uint16]{machine: m, counts: counts}
	}
	return &wave[uint32]{machine: m, counts: counts}
}

func (w *wave[D]) play(ctx context.Context, seed uint64, block, matches int64, into *tally) error {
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
		counts := w.counts
		for _, at := range w.ended[:n] {
			counts[indexOf(at)]++
		}
	}
	for ending, n := range w.counts {
		if n > 0 {
			into.add(n, w.verdictsOf(ending), w.payoffsOf(ending))
			into.endless += n * count(^place(ending) == w.endless)
		}
	}
	clear(w.counts)
	return nil
}

// finish plays n matches to their ends, which it leaves in w.ended.
func (w *wave[D]) finish(ctx context.Context, n int, into *tally) error {
	root := w.root
	for i := range w.live[:n] {
		w.live[i] = root | link(i)<<matchShift
	}
	if w.hasRewards {
		clear(w.paid[:n])
	}
	for live, steps := n, 0; ; steps++ {
		var moves int
		if live, moves = vec.Partition(w.live[:], w.ended[n-live:], w.live[:live]); live == 0 {
			return nil
		}
		if steps%1024 == 0 && ctx.Err() != nil {
			return ctx.Err()
		}
		into.moves += int64(moves)
		w.draw(live)
		for done := w.step(0, live); done < live; done = w.step(done+1, live) {
			w.breakTie(done)
		}
	}
}

// draw makes at least n draws, two or four from each 64 random bits.
func (w *wave[D]) draw(n int) {
	width := uint(8 * unsafe.Sizeof(D(0)))
	for i := 0; i < n; i += len(w.streams) * int(64/width) {
		out := w.draws[i:][:4*64/width]
		split(out, w.streams[0].Uint64(), width)
		split(out[64/width:], w.streams[1].Uint64(), width)
		split(out[2*64/width:], w.streams[2].Uint64(), width)
		split(out[3*64/width:], w.streams[3].Uint64(), width)
	}
}

// split compiles to a single store.
func split[D bitsOfDraw](out []D, word uint64, width uint) {
	if width == 16 {
		out[0], out[1], out[2], out[3] = D(word), D(word>>16), D(word>>32), D(word>>48)
	} else {
		out[0], out[1] = D(word), D(word>>32)
	}
}

// step takes the live matches from first up to end through one fork each. It stops
// early at one whose draw ties, so that the loop holds no call, and returns how far it got.
func (w *wave[D]) step(first, end int) (done int) {
	if w.hasRewards {
		return w.stepPaying(first, end)
	}
	slots, live, draws := w.slots, w.live[:end], w.draws[:end]
	for i := uint(first); i < uint(len(live)); i++ {
		draw := draws[i]
		s := &slots[slotOf(live[i], draw)]
		to, above := s.next[0], s.next[1]
		if uint32(draw) > s.threshold { // a conditional move
			to = above
		}
		if uint32(draw) == s.threshold {
			return int(i)
		}
		live[i] = to
	}
	return end
}

// stepPaying is step for a course with rewards on the way.
func (w *wave[D]) stepPaying(first, end int) (done int) {
	for i := first; i < end; i++ {
		draw := w.draws[i]
		slot := slotOf(w.live[i], draw)
		threshold := w.slots[slot].threshold
		if uint32(draw) == threshold {
			return i
		}
		w.take(i, slot, count(uint32(draw) > threshold))
	}
	return end
}

// breakTie takes one match through its fork, with more random bits.
func (w *wave[D]) breakTie(i int) {
	slot := slotOf(w.live[i], w.draws[i])
	w.take(i, slot, count(w.streams[0].Float64() >= w.remainders[slot]))
}

func (w *wave[D]) take(i int, slot uint, side int64) {
	match := w.live[i] & matchField
	if w.gains != nil {
		w.paid[match>>matchShift] += w.gains[slot][side]
	}
	w.live[i] = w.slots[slot].next[side] | match
}

// tallyTotals counts n ended matches of a markov game with rewards on the way.
func (w *wave[D]) tallyTotals(n int, into *tally) {
	var wins, losses, endless int64
	sum, squares := 0.0, 0.0
	for _, at := range w.ended[:n] {
		total := settled(w.paid[matchOf(at)] + w.payoffs[2*indexOf(at)])
		w.paid[matchOf(at)] = total
		sum += total
		wins, losses, endless = wins+count(total > 0), losses+count(total < 0), endless+count(^place(indexOf(at)) == w.endless)
	}
	mean := sum / float64(n)
	for _, total := range w.paid[:n] {
		squares += float64((total - mean) * (total - mean))
	}
	draws := int64(n) - wins - losses
	seats := [2]seatTally{{mean, squares, [3]int64{wins, draws, losses}}, {0 - mean, squares, [3]int64{losses, draws, wins}}}
	into.merge(&tally{matches: int64(n), endless: endless, seats: seats[:]})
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
