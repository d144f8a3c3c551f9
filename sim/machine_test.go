package sim

import (
	"math"
	"testing"

	"github.com/nashlab/nashlab/internal/num/random"
)

// fork is a course of one draw, with an ending for each way.
func fork(odds []float64) *machine {
	c := &course{players: 1, first: []int32{0}, payoffs: make([]float64, len(odds)), verdicts: make([]verdict, len(odds))}
	for way, p := range odds {
		c.addWay(p, ^place(way))
	}
	c.closeFork(true)
	m, _ := newMachine(c)
	return m
}

func TestAliasTablesKeepEveryChance(t *testing.T) {
	stream := random.New(1, "odds", 0)
	for n := 1; n < 600; n += 1 + n/8 {
		odds, total := make([]float64, n), 0.0
		for i := range odds {
			odds[i] = math.Pow(stream.Float64(), 20) // down to far below 2⁻³²
			total += odds[i]
		}
		m := fork(odds)
		got, size := make([]float64, n), float64(len(m.slots))
		for slot, s := range m.slots {
			keep := (math.Floor(float64(s.threshold)/size) + m.remainders[slot]) / float64(int64(1)<<m.drawBits)
			got[indexOf(s.next[0])] += keep
			got[indexOf(s.next[1])] += 1/size - keep
		}
		for i, p := range odds {
			if math.Abs(got[i]*total/p-1) > 1e-9 {
				t.Errorf("%d ways: chance %v, want %v", n, got[i], p/total)
			}
		}
	}
}

func TestADrawOnTheThresholdTakesMoreBits(t *testing.T) {
	w := newWave(fork([]float64{0x1p-18, 1 - 0x1p-18})).(*wave[uint16]) // a quarter of the draws of 0
	w.streams[0].Reset(1, "ties", 0)
	rare := 0
	for i := range waveSize {
		w.live[i] = w.root
		if w.step(i, waveSize) != i {
			t.Fatal("a tie went unnoticed")
		}
		w.breakTie(i)
		rare += 1 - int(indexOf(w.live[i]))
	}
	if rare < waveSize/4-60 || rare > waveSize/4+60 {
		t.Errorf("%d of %d ties took the rare way", rare, waveSize)
	}
}

func TestPlayingDoesNotAllocate(t *testing.T) {
	w := newWave(fork([]float64{0.3, 0.7}))
	var into tally
	into.reset(1)
	if n := testing.AllocsPerRun(3, func() { _ = w.play(t.Context(), 1, 0, 10_000, &into) }); n != 0 {
		t.Errorf("%v allocations in a block", n)
	}
}
