package sim

import (
	"math"
	"math/bits"
)

// link is a place in the form that the inner loop wants. The low half is a fork's
// first slot or an ending's number; above it lie the fork's slot mask and two flags.
type link uint64

const (
	maskShift      = 32
	maskBits       = 1<<30 - 1
	moveShift      = 62
	endShift       = 63
	endFlag   link = 1 << endShift
)

// machine is a course as alias tables (Walker's method), each a power of two long.
// The low bits of a 32-bit draw pick a slot, and the rest one of its two sides.
type machine struct {
	*course
	root link

	// threshold is the least draw that takes side 1; a draw equal to it takes side 0
	// with the chance in remainder. So no probability is rounded to 32 bits.
	threshold []uint32
	remainder []float64
	next      []link    // by slot and side
	gain      []float64 // the reward, by slot and side; nil if there are none
}

func newMachine(c *course) *machine {
	links, slots := make([]link, c.forks()), 0
	for f := range links {
		size := 1 << bits.Len32(uint32(c.first[f+1]-c.first[f]-1))
		links[f] = link(slots) | link(size-1)<<maskShift
		if c.isMove[f] {
			links[f] |= 1 << moveShift
		}
		slots += size
	}
	linkTo := func(at place) link {
		if at < 0 {
			return link(^at) | endFlag
		}
		return links[at]
	}
	m := &machine{course: c, root: linkTo(c.start), threshold: make([]uint32, slots), remainder: make([]float64, slots), next: make([]link, 2*slots)}
	if c.hasRewards {
		m.gain = make([]float64, 2*slots)
	}
	var table aliasTable
	for f, l := range links {
		first, size := int(c.first[f]), int(l>>maskShift&maskBits)+1
		table.build(c.odds[first:c.first[f+1]], size)
		steps := float64(int64(1) << 32 / int64(size))
		for i, keep := range table.keep {
			slot, own := int(uint32(l))+i, i
			if keep == 0 { // padding has no way of its own
				own = table.alias[i]
			}
			whole := min(math.Floor(keep*steps), steps-1)
			m.threshold[slot], m.remainder[slot] = uint32(whole)*uint32(size)+uint32(i), float64(keep*steps)-whole
			for side, way := range [2]int{first + own, first + table.alias[i]} {
				m.next[2*slot+side] = linkTo(c.to[way])
				if c.hasRewards {
					m.gain[2*slot+side] = c.reward[way]
				}
			}
		}
	}
	return m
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
