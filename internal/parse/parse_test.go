package parse

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/nashlab/nashlab/internal/fault"
	"github.com/nashlab/nashlab/internal/testutil/property"
)

func TestRat(t *testing.T) {
	for text, want := range map[string]string{
		"3": "3", "+3": "3", "−3": "-3", "0.25": "1/4", ".80": "4/5", "-.5": "-1/2", "5.": "5", "1e+2": "100",
		"1E-2":  "1/100",
		"1 / 4": "1/4", "010/020": "1/2", "1.5/2": "3/4", "1/-3": "-1/3",
	} {
		if got, err := Rat(text); err != nil || got.RatString() != want {
			t.Errorf("%q: got %v, %v; want %s", text, got, err, want)
		}
	}
	for text, want := range map[string]string{
		"": "not a number", ".": "not a number", "0x10": "not a number", "1_0": "not a number", "1e": "not a number",
		"inf":   "not a number",
		"1/2/3": "not a number", "1.2.3": "not a number", "1/0": "zero", "1e301": "limit",
		"1e99999999999999999999": "limit", strings.Repeat("9", 1001): "limit",
	} {
		if _, err := Rat(text); !fault.IsInput(err) || !strings.Contains(err.Error(), want) || len(err.Error()) > 200 {
			t.Errorf("%.20q: got %v, want a short error with %q", text, err, want)
		}
	}
}

func TestCountsAndSizes(t *testing.T) {
	for _, text := range []string{"1000000", "1e6", "1M", "1m", "1_000_000", "1000k", "0.001G"} {
		if got, err := Count(text); err != nil || got != 1e6 {
			t.Errorf("%q: got %v, %v", text, got, err)
		}
	}
	for _, text := range []string{"", "k", "1.5", "-1", "1e19", "1,000", "many"} {
		if got, err := Count(text); err == nil {
			t.Errorf("%q was read as %d", text, got)
		}
	}
	for text, want := range map[string]int64{
		"512MiB": 512 << 20,
		"4g":     4 << 30,
		"1.5 KB": 1536,
		"1e6":    1e6,
		"0":      0,
		"lots":   0,
	} {
		if got, err := Bytes(text); got != want || (err != nil) != (want == 0) {
			t.Errorf("%q: got %v, %v; want %d", text, got, err, want)
		}
	}
}

func TestSuggest(t *testing.T) {
	names := []string{"rm", "cfr", "cfr+", "mccfr-es", "ecard", "prisoners-dilemma"}
	for typed, want := range map[string]string{
		"crf":      "cfr",
		"ECRAD":    "ecard",
		"prisoner": "prisoners-dilemma",
		"mccfr":    "mccfr-es",
		"x":        "",
		"monopoly": "",
	} {
		if got := Suggest(typed, names); got != want {
			t.Errorf("%q: got %q, want %q", typed, got, want)
		}
	}
}

func TestUniqueKeepsFirstNames(t *testing.T) {
	if got := Unique([]string{"a", "a", "a#2", "a"}); !slices.Equal(got, []string{"a", "a#3", "a#2", "a#4"}) {
		t.Errorf("got %q", got)
	}
	property.Check(t, func(t *rapid.T) {
		names := rapid.SliceOf(rapid.SampledFrom([]string{"a", "a#2", "a#3", "a#2#2", "b", ""})).Draw(t, "names")
		unique := Unique(names)
		for i, name := range names {
			if slices.Index(unique, unique[i]) != i || slices.Index(names, name) == i && unique[i] != name {
				t.Fatalf("%q became %q", names, unique)
			}
		}
	})
}

func FuzzRat(f *testing.F) {
	f.Add("-1.5e3/7")
	f.Fuzz(func(t *testing.T, text string) {
		x, err := Rat(text)
		if err != nil {
			return
		}
		if again, err := Rat(x.RatString()); len(x.RatString()) <= MaxDigits && (err != nil || again.Cmp(x) != 0) {
			t.Fatalf("%q reads as %v, and that as %v, %v", text, x, again, err)
		}
	})
}
