package parse

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/agnivade/levenshtein"

	"github.com/nashlab/nashlab/internal/fault"
	"github.com/nashlab/nashlab/internal/intern"
)

// Quote quotes a user's text for a message, shortened so that the cause stays in view.
func Quote(text string) string {
	const most = 60
	if runes := []rune(text[:min(len(text), 4*most+1)]); len(runes) > most {
		text = string(runes[:most]) + "…"
	}
	return strconv.Quote(text)
}

// Find returns the index of name among names, ignoring case, or -1.
func Find(name string, names []string) int {
	for i, known := range names {
		if strings.EqualFold(name, known) {
			return i
		}
	}
	return -1
}

// Suggest returns the one of names that name most likely meant, or "" if none is close.
func Suggest(name string, names []string) string {
	typed := strings.ToLower(name)
	length := len([]rune(typed))
	if length == 0 || length > 200 {
		return ""
	}
	best, least := "", length/3+2
	for _, known := range names {
		lower := strings.ToLower(known)
		distance := levenshtein.ComputeDistance(typed, lower)
		switch {
		case swapsNeighbours(typed, lower):
			distance = 0
		case length >= 4 && strings.HasPrefix(lower, typed):
			distance = min(distance, 1)
		case length >= 3 && strings.Contains(lower, typed):
			distance = min(distance, 2)
		}
		if distance < least && distance < length {
			best, least = known, distance
		}
	}
	return best
}

// swapsNeighbours spots the commonest typo, which edit distance counts twice.
func swapsNeighbours(a, b string) bool {
	if len(a) != len(b) {
		return false
	}
	for i := range len(a) - 1 {
		if a[i] != b[i] {
			return a[i] == b[i+1] && a[i+1] == b[i] && a[i+2:] == b[i+2:]
		}
	}
	return false
}

// Unknown is the error for a name that is not among names; kind is "game", "parameter" and so on.
func Unknown(kind, name string, names []string) error {
	if near := Suggest(name, names); near != "" {
		return fault.Inputf("unknown %s %s; did you mean %s?", kind, Quote(name), Quote(near))
	}
	const most = 24
	switch {
	case len(names) == 0:
		return fault.Inputf("unknown %s %s; there are none to choose from", kind, Quote(name))
	case len(names) > most:
		names = append(names[:most:most], "…")
	}
	return fault.Inputf("unknown %s %s; choose from %s", kind, Quote(name), strings.Join(names, ", "))
}

func repeats(names []string) bool {
	var seen intern.Table
	for _, name := range names {
		if _, fresh := seen.Add(intern.Hash(name), func(n int32) bool { return names[n] == name }); !fresh {
			return true
		}
	}
	return false
}

// Unique returns names with each repeat renamed name#2, name#3 and so on.
// It returns the slice itself when nothing repeats.
func Unique(names []string) []string {
	if !repeats(names) {
		return names
	}
	next := map[string]int{}
	for _, name := range names {
		next[name] = 1
	}
	unique := make([]string, len(names))
	for i, name := range names {
		unique[i] = name
		if next[name] > 1 {
			for next[unique[i]] != 0 {
				unique[i] = fmt.Sprintf("%s#%d", name, next[name])
				next[name]++
			}
		}
		next[unique[i]] = max(next[unique[i]], 2)
	}
	return unique
}
