package sim

import (
	"math"
	"math/bits"

	"github.com/nashlab/nashlab/internal/fault"
)

var errForkTooWide = fault.Inputf("one move or chance event can go more ways than the simulator's limit of a million")

// link says in one word where a match is. From the lowest bit up it holds:
//
//   - a fork's first slot, or an ending's number;
//   - the fork's number of slots minus 1, which masks a draw;
//   - the number of the match in its wave, where rewards need it;
//   - whether the fork is a move, and whether the match has ended.
type link = uint64

const (
	maskBits, matchBits = 20, 10

	maskShift  = 32
	matchShift = maskShift + maskBits
	matchField = (1<<matchBits - 1) << matchShift
	moveFlag   = 1 << 62
	endFlag    = 1 << 63
)

// draw16 is the most slots that a fork may have for draws of 16 bits to do; with more, ties would be common.
const draw16 = 256

// bitsOfDraw is the random part of one step. Short draws take half the time to make.
type bitsOfDraw interface{ uint16 | uint32 }

func indexOf(at link) uint { return uint(uint32(at)) }

func matchOf(at link) uint { return uint(at & matchField >> matchShift) }

// slotOf returns the slot of a fork that a draw picks.
func slotOf[D bitsOfDraw](at link, draw D) uint {
	return indexOf(at) + uint(D(at>>maskShift)&draw)&(1<<maskBits-1)
}

// machine is a course as alias tables (Walker's method), each a power of two long.
// The low bits of a draw pick a slot, and the rest one of its two sides.
type machine struct {
	*course
	root     link
	drawBits int
	slots    []slot
	gains    [][2]float64 // the reward on each side of each slot; nil if there are none

	// A draw that equals a slot's threshold takes side 0 with this chance, so that no probability is rounded to the bits of a draw.
	remainders []float64
}

type slot struct {
	next      [2]link
	threshold uint32
}

func newMachine(c *course) (*machine, error) {
	links, slots, drawBits := make([]link, c.forks()), 0, 16
	for f := range links {
		size := 1 << bits.Len32(uint32(c.first[f+1]-c.first[f]-1))
		if size > 1<<maskBits {
			return nil, errForkTooWide
		}
		if size > draw16 {
			drawBits = 32
		}
		links[f] = link(slots) | link(size-1)<<maskShift | link(count(c.isMove[f]))*moveFlag
		slots += size
	}
	linkTo := func(at place) link {
		if at < 0 {
			return link(^at) | endFlag
		}
		return links[at]
	}
	m := &machine{course: c, drawBits: drawBits, root: linkTo(c.start), slots: make([]slot, slots), remainders: make([]float64, slots)}
	if c.hasRewards {
		m.gains = make([][2]float64, slots)
	}
	var table aliasTable
	for f, l := range links {
		first, size := int(c.first[f]), int(l>>maskShift&(1<<maskBits-1))+1
		table.build(c.odds[first:c.first[f+1]], size)
		steps := float64(int64(1) << drawBits / int64(size))
		for i, keep := range table.keep {
			at, own := int(indexOf(l))+i, i
			if keep == 0 { // padding has no way of its own
				own = table.alias[i]
			}
			whole := min(math.Floor(keep*steps), steps-1)
			m.slots[at].threshold, m.remainders[at] = uint32(whole)*uint32(size)+uint32(i), float64(keep*steps)-whole
			for side, way := range [2]int{first + own, first + table.alias[i]} {
				m.slots[at].next[side] = linkTo(c.to[way])
				if c.hasRewards {
					m.gains[at][side] = c.reward[way]
				}
			}
		}
	}
	return m, nil
}

// aliasTable says for each slot with what chance it keeps its own way, and which it takes otherwise.
type aliasTable struct {
	keep         []float64
	alias        []int
	small, large []int
}

// build is Vose's construction, for a table that may be longer than odds.
func (t *aliasTable) build(odds []float64, size int) {
	t.keep, t.alias, t.small, t.large = t.keep[:0], t.alias[:0], t.small[:0], t.large[:0]
	total, likeliest := 0.0, 0
	for i, p := range odds {
		total += p
		if p > odds[likeliest] {
			likeliest = i
		}
	}
	for i := range size {
		share := 0.0
		if i < len(odds) {
			share = odds[i] / total * float64(size)
		}
		t.keep, t.alias = append(t.keep, share), append(t.alias, likeliest)
		if share < 1 {
			t.small = append(t.small, i)
		} else {
			t.large = append(t.large, i)
		}
	}
	for len(t.small) > 0 && len(t.large) > 0 {
		poor, rich := t.small[len(t.small)-1], t.large[len(t.large)-1]
		t.small, t.alias[poor] = t.small[:len(t.small)-1], rich
		if t.keep[rich] -= 1 - t.keep[poor]; t.keep[rich] < 1 {
			t.small, t.large = append(t.small, rich), t.large[:len(t.large)-1]
		}
	}
	for _, i := range t.large { // 1 but for rounding error
		t.keep[i] = 1
	}
}
