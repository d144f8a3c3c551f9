package text

import (
	"math"
	"path/filepath"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"pgregory.net/rapid"

	"github.com/nashlab/nashlab/internal/testutil/property"
)

func TestFormats(t *testing.T) {
	for i, c := range [][2]string{
		{Number(1.0 / 3), "0.333333"}, {Number(math.Copysign(0, -1)), "0"}, {Number(-2.5e-7), "-2.5e-7"},
		{Number(1e-12), "1e-12"}, {Number(12345678), "12345678"}, {Number(1.5e20), "1.5e20"},
		{Number(math.NaN()), "NaN"}, {Number(math.Inf(-1)), "-Inf"},
		{Digits(999.7, 3), "1000"}, {Digits(0.00012, 3), "1.2e-4"}, {Digits(1e-100, 1), "1e-100"},
		{Count(0), "0"}, {Count(999), "999"}, {Count(-123456), "-123,456"}, {Count(int64(1234567890)), "1,234,567,890"},
		{Short(950), "950"}, {Short(12345), "12.3k"}, {Short(999999), "1M"}, {Short(3e18), "3e18"},
		{Duration(850 * time.Microsecond), "850 µs"}, {Seconds(1.234), "1.23 s"}, {Seconds(119.7), "2 min 0 s"},
		{Seconds(3720), "1 h 2 min"}, {Seconds(1e12), "1e12 s"},
		{Visible("a\x1b[31m\n\xff\u202e攻"), `a\x1b[31m\n\xff\u202e攻`},
		{Truncate("石头剪刀布", 6), "石头…"}, {Truncate("abc", 3), "abc"}, {Truncate("abcd", 3), "ab…"},
		{Cell("=1+1"), "'=1+1"}, {Cell(" @SUM(A1)"), "' @SUM(A1)"}, {Cell("-1+2"), "'-1+2"}, {Cell("-inf"), "'-inf"},
		{Cell("-0.5"), "-0.5"}, {Cell("cfr+"), "cfr+"}, {Cell(""), ""}, {FromCell("'tis"), "'tis"},
		{Slug("CFR+"), "cfr-plus"}, {Slug("../波波攒:n=3"), "波波攒-n-3"}, {Slug("NUL"), "nul_"}, {Slug(".."), "unnamed"},
	} {
		if c[0] != c[1] {
			t.Errorf("case %d: got %q, want %q", i, c[0], c[1])
		}
	}
}

func TestTableLinesUp(t *testing.T) {
	table := Table{Title: "Moves", Header: []string{"action", "chance", "note"}}
	table.Add("攻击", "0.5", "ok")
	table.Add("a\tb", "-1/3")
	want := "Moves\naction  chance  note\n攻击       0.5  ok\na\\tb      -1/3\n"
	if got := table.String(); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
	table.Align = "rl"
	if !table.RightAligned(0) || table.RightAligned(1) {
		t.Error("Align is ignored")
	}
}

func TestAnyLabelStaysText(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		label := rapid.StringMatching(`['=+\-@ \t1]{0,3}`).Draw(t, "start") + rapid.String().Draw(t, "rest")
		if got := FromCell(Cell(label)); got != label {
			t.Errorf("came back as %q", got)
		}
		if cell := Cell(label); strings.HasPrefix(cell, "=") || strings.HasPrefix(cell, "@") {
			t.Errorf("%q is a formula", cell)
		}
		if shown := Visible(label); Visible(shown) != shown || strings.ContainsAny(shown, "\x1b\n\r") {
			t.Errorf("shown as %q", shown)
		}
		slug := Slug(label)
		if !filepath.IsLocal(slug) || strings.ContainsAny(slug, `/\:.*?"<>| `) || !utf8.ValidString(slug) {
			t.Errorf("slug %q", slug)
		}
	})
}
