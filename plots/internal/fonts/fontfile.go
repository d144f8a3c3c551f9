package fonts

import (
	"cmp"
	"encoding/binary"
	"os"
	"slices"
	"strings"

	"golang.org/x/image/font/sfnt"
)

// A fontFile is a font or a collection of fonts, parsed when first needed.
type fontFile struct {
	path   string
	rank   int
	parsed bool
	face   *sfnt.Font // nil if the file is not a usable font
}

// ReadAt opens the file for each read: a search may pass through thousands of
// fonts, too many to keep open or in memory.
func (f *fontFile) ReadAt(p []byte, offset int64) (int, error) {
	file, err := os.Open(f.path)
	if err != nil {
		return 0, err
	}
	defer func() { _ = file.Close() }()
	return file.ReadAt(p, offset)
}

// font returns the file's first face, or its Simplified Chinese one.
func (f *fontFile) font() *sfnt.Font {
	if f.parsed {
		return f.face
	}
	f.parsed = true
	collection, err := sfnt.ParseCollectionReaderAt(f)
	if err != nil {
		return nil
	}
	for i := range collection.NumFonts() {
		face, err := collection.Font(i)
		if err != nil {
			continue
		}
		if name, _ := face.Name(nil, sfnt.NameIDFamily); strings.HasSuffix(name, " SC") {
			f.face = face
			break
		}
		f.face = cmp.Or(f.face, face)
	}
	if f.face == nil {
		if data, err := os.ReadFile(f.path); err == nil {
			f.face, _ = sfnt.Parse(realign(data))
		}
	}
	return f.face
}

// realign copies the first font of a file with each table on a multiple of four
// bytes, or returns nil. sfnt insists on that, and WenQuanYi, the usual Chinese
// font on Linux, does not comply.
func realign(data []byte) []byte {
	const header, record = 12, 16
	size := uint64(len(data))
	big := binary.BigEndian
	var start uint64
	if size >= 16 && string(data[:4]) == "ttcf" {
		start = uint64(big.Uint32(data[12:]))
	}
	if start+header > size {
		return nil
	}
	end := header + record*uint64(big.Uint16(data[start+4:]))
	if start+end > size {
		return nil
	}
	font := slices.Clone(data[start : start+end])
	for at := uint64(header); at < end; at += record {
		offset := uint64(big.Uint32(font[at+8:]))
		length := uint64(big.Uint32(font[at+12:]))
		if offset+length > size || uint64(len(font)) > 2*size {
			return nil
		}
		big.PutUint32(font[at+8:], uint32(len(font)))
		font = append(font, data[offset:offset+length]...)
		font = append(font, make([]byte, -len(font)&3)...)
	}
	return font
}
