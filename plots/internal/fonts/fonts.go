// Package fonts sets labels in any script on gonum/plot canvases, from a
// built-in font and the system's, and numbers the labels that it cannot set.
//
// System fonts are searched only for a character that the built-in font lacks, and read a glyph at a time with
// golang.org/x/image/font/sfnt. Nothing is done at start-up and nothing is written. That is why go-text's fontscan is
// not used: it builds tables when the program starts, and finds no font where it cannot write its index.
package fonts

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"unicode"

	"golang.org/x/image/font/sfnt"
	"golang.org/x/image/math/fixed"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/font/liberation"
)

// builtIn is Liberation Sans, which gonum/plot carries.
var builtIn = sync.OnceValue(func() font.Face {
	return font.NewCache(liberation.Collection()).Lookup(font.Font{Typeface: "Liberation", Variant: "Sans"}, 0)
})

// em is the size at which outlines are loaded, large enough to hide rounding.
const em = fixed.Int26_6(2048)

type glyph struct {
	outline sfnt.Segments
	advance fixed.Int26_6
	builtIn bool
}

// Fonts finds a glyph for each character. It is safe for concurrent use.
type Fonts struct {
	files func() []*fontFile

	mu     sync.Mutex
	glyphs map[rune]*glyph // nil where no font has one
}

// System has the fonts installed on this machine.
var System = NewFonts(systemFolders()...)

// NewFonts returns the built-in font backed by those under the given folders,
// which are read only if a character calls for it.
func NewFonts(folders ...string) *Fonts {
	return &Fonts{
		files:  sync.OnceValue(func() []*fontFile { return findFiles(folders) }),
		glyphs: map[rune]*glyph{},
	}
}

func systemFolders() []string {
	home, _ := os.UserHomeDir()
	switch runtime.GOOS {
	case "windows":
		return []string{
			filepath.Join(cmp.Or(os.Getenv("WINDIR"), `C:\Windows`), "Fonts"),
			filepath.Join(os.Getenv("LOCALAPPDATA"), "Microsoft", "Windows", "Fonts"),
		}
	case "darwin":
		return []string{"/System/Library/Fonts", "/Library/Fonts", filepath.Join(home, "Library", "Fonts")}
	}
	folders := []string{
		filepath.Join(home, ".fonts"),
		filepath.Join(cmp.Or(os.Getenv("XDG_DATA_HOME"), filepath.Join(home, ".local", "share")), "fonts"),
	}
	for _, dir := range filepath.SplitList(cmp.Or(os.Getenv("XDG_DATA_DIRS"), "/usr/local/share:/usr/share")) {
		folders = append(folders, filepath.Join(dir, "fonts"))
	}
	return folders
}

// preferred holds the starts of the file names of plain fonts that go well with
// the built-in one: Chinese first, as other fonts have only part of it.
var preferred = []string{
	"notosanscjk-regular", "notosanscjksc-regular", "notosanssc-regular", "sourcehansans-regular",
	"wqy-microhei", "wqy-zenhei", "droidsansfallback",
	"pingfang", "hiragino sans gb", "stheiti", "msyh.", "simhei", "simsun.", "malgun.",
	"dejavusans.", "arial unicode", "segoeui.", "seguisym",
}

// rank orders font files: the preferred ones, then other upright ones, then bold and italic.
func rank(path string) int {
	name := strings.ToLower(filepath.Base(path))
	if i := slices.IndexFunc(preferred, func(p string) bool { return strings.HasPrefix(name, p) }); i >= 0 {
		return i
	}
	if strings.Contains(name, "bold") || strings.Contains(name, "italic") || strings.Contains(name, "oblique") {
		return len(preferred) + 1
	}
	return len(preferred)
}

func findFiles(folders []string) []*fontFile {
	var files []*fontFile
	for _, folder := range folders {
		// The separator makes the walk follow a folder that is a link.
		_ = filepath.WalkDir(folder+string(filepath.Separator), func(path string, _ fs.DirEntry, _ error) error {
			name := strings.ToLower(filepath.Base(path))
			placeholders := strings.Contains(name, "lastresort") // a box for every character
			if !placeholders && slices.Contains([]string{".ttf", ".ttc", ".otf", ".otc"}, filepath.Ext(name)) {
				files = append(files, &fontFile{path: path, rank: rank(path)})
			}
			return nil // an unreadable folder just has no fonts
		})
	}
	slices.SortStableFunc(files, func(a, b *fontFile) int { return a.rank - b.rank })
	return files
}

// unshapedScripts lists the scripts that read correctly when glyphs are simply put one
// after another, from left to right.
var unshapedScripts = []*unicode.RangeTable{
	unicode.Latin, unicode.Common, unicode.Inherited, unicode.Han, unicode.Greek, unicode.Cyrillic,
	unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Bopomofo, unicode.Yi,
	unicode.Armenian, unicode.Georgian, unicode.Ethiopic, unicode.Cherokee, unicode.Canadian_Aboriginal,
}

// glyph returns nil if r cannot be drawn.
func (f *Fonts) glyph(r rune) *glyph {
	f.mu.Lock()
	defer f.mu.Unlock()
	g, known := f.glyphs[r]
	if !known {
		g = f.search(r)
		f.glyphs[r] = g
	}
	return g
}

func (f *Fonts) search(r rune) *glyph {
	if unicode.In(r, unicode.Variation_Selector, unicode.Cf) {
		return &glyph{}
	}
	if !unicode.In(r, unshapedScripts...) {
		return nil
	}
	if g := loadGlyph(builtIn().Face, r); g != nil {
		g.builtIn = true
		return g
	}
	for _, file := range f.files() {
		if g := loadGlyph(file.font(), r); g != nil {
			return g
		}
	}
	return nil
}

// loadGlyph returns nil if the face has no outline for r.
func loadGlyph(face *sfnt.Font, r rune) *glyph {
	if face == nil {
		return nil
	}
	index, err := face.GlyphIndex(nil, r)
	if err != nil || index == 0 {
		return nil
	}
	outline, err := face.LoadGlyph(nil, index, em, nil)
	if err != nil || len(outline) == 0 && !unicode.IsSpace(r) { // a bitmap or colour font
		return nil
	}
	advance, err := face.GlyphAdvance(nil, index, em, 0)
	if err != nil {
		return nil
	}
	return &glyph{outline: outline, advance: advance}
}
