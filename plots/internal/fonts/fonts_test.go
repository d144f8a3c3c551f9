package fonts

import (
	"encoding/binary"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/image/font/gofont/goregular"
	"golang.org/x/image/font/sfnt"
	"gonum.org/v1/plot/vg"
	"pgregory.net/rapid"

	"github.com/nashlab/nashlab/internal/testutil/property"
)

// collection wraps a font as a .ttc file whose tables start pad bytes late.
func collection(font []byte, pad int) []byte {
	big := binary.BigEndian
	start := 16 + pad
	data := big.AppendUint32([]byte("ttcf\x00\x01\x00\x00\x00\x00\x00\x01"), uint32(start))
	data = append(append(data, make([]byte, pad)...), font...)
	for i := range int(big.Uint16(font[4:])) {
		offset := data[start+12+16*i+8:]
		big.PutUint32(offset, big.Uint32(offset)+uint32(start))
	}
	return data
}

// onlyInGoFont finds a character that the Go font has and the built-in one lacks.
func onlyInGoFont(t *testing.T) string {
	face, err := sfnt.Parse(goregular.TTF)
	if err != nil {
		t.Fatal(err)
	}
	bare := NewFonts()
	for r := rune(0x100); r < 0x2800; r++ {
		if loadGlyph(face, r) != nil && bare.glyph(r) == nil && !strings.ContainsRune(string(superscripts), r) {
			return string(r)
		}
	}
	t.Fatal("the built-in font has all of the Go font")
	return ""
}

func TestSystemFontsFillIn(t *testing.T) {
	label := onlyInGoFont(t)
	for name, c := range map[string]struct {
		data []byte
		want string
	}{
		"single.TTF":     {goregular.TTF, label},
		"collection.ttc": {collection(goregular.TTF, 0), label},
		"unaligned.ttc":  {collection(goregular.TTF, 1), label},
		"cut.ttc":        {collection(goregular.TTF, 1)[:5000], "[1]"},
		"empty.otf":      {nil, "[1]"},
		"LastResort.otf": {goregular.TTF, "[1]"},
	} {
		dir := t.TempDir()
		if err := os.WriteFile(filepath.Join(dir, name), c.data, 0o600); err != nil {
			t.Fatal(err)
		}
		labels := Labels{Fonts: NewFonts(filepath.Join(dir, "missing"), dir)}
		if got := labels.Fit(label, 10, 100, 1); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
		if runs, _ := labels.Fonts.runs(label, 10); (len(runs[0].Outline()) > 0) != (c.want == label) {
			t.Errorf("%s: outline of %d parts", name, len(runs[0].Outline()))
		}
	}
}

func TestNumbering(t *testing.T) {
	labels := Labels{Fonts: NewFonts()}
	for _, c := range [][2]string{
		{"攻击", "[1]"}, {"P(防御) or 攻击 first", "P([2]) or [1] first"}, {"שלום עולם", "[3]"},
		{"Ножницы ε ≤ e\u0301", "Ножницы ε ≤ é"}, {"10⁻⁷ a\nb", `10⁻⁷ a\nb`},
	} {
		if got := labels.Fit(c[0], 10, 500, 1); got != c[1] {
			t.Errorf("%q became %q, want %q", c[0], got, c[1])
		}
	}
	if notes := labels.Notes(); len(notes) != 3 || !strings.HasPrefix(notes[1], `[2] stands for "防御"`) {
		t.Errorf("notes: %q", notes)
	}
}

func TestAnyLabelFits(t *testing.T) {
	fonts := NewFonts()
	property.Check(t, func(t *rapid.T) {
		labels := Labels{Fonts: fonts, KeepAll: rapid.Bool().Draw(t, "keep")}
		width := vg.Length(rapid.IntRange(40, 200).Draw(t, "width"))
		most := rapid.IntRange(1, 3).Draw(t, "lines")
		lines := strings.Split(labels.Fit(rapid.String().Draw(t, "label"), 10, width, most), "\n")
		if len(lines) > most {
			t.Errorf("%d lines", len(lines))
		}
		for _, line := range lines {
			if got := fonts.Width(line, 10); got > width+1e-9 && !labels.KeepAll {
				t.Errorf("%q is %v wide", line, got)
			}
		}
	})
}
