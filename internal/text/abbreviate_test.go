package text

import (
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"
)

func TestAbbreviationsKeepWhereNamesDiffer(t *testing.T) {
	filler := strings.Repeat("甲 and 乙, ", 12)
	var names []string
	for i := range 27 {
		names = append(names, fmt.Sprint(filler, i/9, filler, i/3%3, filler, i%3))
	}
	names = append(names, names[0]+" again", "short")
	a := NewAbbreviator(names, 40)
	seen := map[string]bool{}
	for _, name := range names {
		short := a.Shorten(name)
		if seen[short] || Width(short) > 80 || !utf8.ValidString(short) {
			t.Errorf("%q is repeated, wide or broken", short)
		}
		seen[short] = true
	}
	for _, name := range []string{"short", "x" + filler} {
		if got, want := a.Shorten(name), Truncate(name, 40); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
