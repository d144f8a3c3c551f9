package text

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"
)

// Abbreviator shortens long names without cutting the places where they differ from each other.
type Abbreviator struct {
	names []string // sorted
	width int
}

// NewAbbreviator returns an abbreviator that aims at a width, for some names and any others.
func NewAbbreviator(names []string, width int) Abbreviator {
	long := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return len(name) <= width })
	slices.Sort(long)
	return Abbreviator{slices.Compact(long), width}
}

// Shorten is [Truncate], unless that would cut a place where the name parts from another. Then it keeps the start and
// the text round each such place, with an ellipsis for each gap, in up to three times the width.
func (a Abbreviator) Shorten(name string) string {
	truncated := Truncate(name, a.width)
	forks := a.forks(name)
	if truncated == name || len(forks) == 0 || forks[len(forks)-1] < len(truncated)-len("…") {
		return truncated
	}
	margin := a.width / 4
	var b strings.Builder
	end := 0
	for _, at := range slices.Concat([]int{0}, forks) {
		from := runeStart(name, at-margin)
		if from > end+len("…") {
			b.WriteString("…")
			end = from
		}
		to := runeStart(name, at+margin)
		b.WriteString(name[end:to])
		end = to
	}
	if end < len(name) {
		b.WriteString("…")
	}
	return Truncate(b.String(), 3*a.width)
}

// forks returns in order the byte offsets at which a name's path through the trie of all names branches.
func (a Abbreviator) forks(name string) (offsets []int) {
	alike := a.names // those that share name[:at]
	for at := 0; len(alike) > 1 && at <= len(name); at++ {
		byByte := func(other string, next int) int { return cmp.Compare(byteAt(other, at), next) }
		from, _ := slices.BinarySearchFunc(alike, byteAt(name, at), byByte)
		to, _ := slices.BinarySearchFunc(alike, byteAt(name, at)+1, byByte)
		if to-from < len(alike) {
			offsets = append(offsets, at)
		}
		alike = alike[from:to]
	}
	return offsets
}

// byteAt returns -1 past the end, which sorts first.
func byteAt(s string, at int) int {
	if at >= len(s) {
		return -1
	}
	return int(s[at])
}

// runeStart moves an offset into s and back to the start of a character.
func runeStart(s string, at int) int {
	at = min(max(at, 0), len(s))
	for at > 0 && at < len(s) && !utf8.RuneStart(s[at]) {
		at--
	}
	return at
}
