package fonts

import (
	"bytes"
	"encoding/binary"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/go-text/typesetting/fontscan"
	"golang.org/x/image/font/gofont/goregular"
	"golang.org/x/image/font/sfnt"
	"gonum.org/v1/plot/vg"
	"pgregory.net/rapid"

	"github.com/nashlab/nashlab/internal/testutil/property"
)

// collection wraps a font as a .ttc file whose tables start pad bytes late.
// Those of WenQuanYi, the usual Chinese font on Linux, do not start on multiples of four.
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
	bare := BuiltInOnly()
	for r := rune(0x100); r < 0x2800; r++ {
		if loadGlyph(face, r) != nil && bare.glyph(r) == nil && !strings.ContainsRune(string(superscripts), r) {
			return string(r)
		}
	}
	t.Fatal("the built-in font has all of the Go font")
	return ""
}

func fontsWith(data []byte, family string) *Fonts {
	return newFonts(func() *fontscan.FontMap {
		fonts := emptyFontMap()
		_ = fonts.AddFont(bytes.NewReader(data), "file", family) // a damaged font is left out
		return fonts
	})
}

func TestOtherFontsFillIn(t *testing.T) {
	label := onlyInGoFont(t)
	for family, c := range map[string]struct {
		data []byte
		want string
	}{
		"Single":      {goregular.TTF, label},
		"Collection":  {collection(goregular.TTF, 0), label},
		"Unaligned":   {collection(goregular.TTF, 1), label},
		"Cut":         {collection(goregular.TTF, 1)[:100], "[1]"},
		"Empty":       {nil, "[1]"},
		".LastResort": {goregular.TTF, "[1]"},
	} {
		labels := Labels{Fonts: fontsWith(c.data, family)}
		if got := labels.Fit(label, 10, 100, 1); got != c.want {
			t.Errorf("%s: got %q, want %q", family, got, c.want)
		}
		if runs, _ := labels.Fonts.runs(label, 10); (len(runs[0].Outline()) > 0) != (c.want == label) {
			t.Errorf("%s: outline of %d parts", family, len(runs[0].Outline()))
		}
		if labels.Fonts.glyph('攻') != nil {
			t.Errorf("%s: a character that the font lacks is drawn", family)
		}
	}
}

func TestBothFontReadersAgree(t *testing.T) {
	face, err := sfnt.Parse(goregular.TTF)
	if err != nil {
		t.Fatal(err)
	}
	want := loadGlyph(face, 'g')
	got := systemGlyph(fontsWith(goregular.TTF, "Go").others(), 'g')
	if got.advance != want.advance || got.outline.Bounds() != want.outline.Bounds() {
		t.Errorf("got %v wide in %v, want %v in %v",
			got.advance, got.outline.Bounds(), want.advance, want.outline.Bounds())
	}
}

func TestInstalledFontsAreFoundWithoutACache(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("installs a font where Linux looks for one")
	}
	data := t.TempDir()
	file := filepath.Join(data, "fonts", "go.ttf")
	if err := os.Mkdir(filepath.Dir(file), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(file, goregular.TTF, 0o600); err != nil {
		t.Fatal(err)
	}
	temporary := t.TempDir()
	t.Setenv("XDG_DATA_HOME", data)
	t.Setenv("XDG_CACHE_HOME", filepath.Join(file, "cache")) // cannot be made
	t.Setenv("TMPDIR", temporary)

	labels := Labels{Fonts: System}
	if label := onlyInGoFont(t); labels.Fit(label, 10, 100, 1) != label {
		t.Errorf("%q was numbered", label)
	}
	if left, _ := os.ReadDir(temporary); len(left) > 0 {
		t.Errorf("left behind: %v", left)
	}
}

func TestNumbering(t *testing.T) {
	labels := Labels{Fonts: BuiltInOnly()}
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
	fonts := BuiltInOnly()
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
