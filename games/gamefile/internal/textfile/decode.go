package textfile

import (
	"bytes"
	"fmt"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"

	"github.com/nashlab/nashlab/internal/fault"
	"github.com/nashlab/nashlab/internal/parse"
)

// signatures start the files that people take for tables, but that are not text.
var signatures = []struct{ start, advice string }{
	{"PK\x03\x04", "this is a workbook or a zip archive; in the spreadsheet program, save the sheet as CSV"},
	{"\xd0\xcf\x11\xe0", "this is an Excel workbook; in the spreadsheet program, save the sheet as CSV"},
	{"\x1f\x8b", "this file is compressed; unpack it first"},
	{"%PDF-", "this is a PDF document; save the table as CSV"},
	{`{\rtf`, "this is a rich-text document; save it as plain text"},
}

// marks are the byte-order marks. That of UTF-32 starts with that of UTF-16, so it comes first.
var marks = []struct {
	start    string
	encoding encoding.Encoding
}{
	{"\xff\xfe\x00\x00", utf32.UTF32(utf32.LittleEndian, utf32.IgnoreBOM)},
	{"\x00\x00\xfe\xff", utf32.UTF32(utf32.BigEndian, utf32.IgnoreBOM)},
	{"\xff\xfe", unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)},
	{"\xfe\xff", unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)},
	{"\xef\xbb\xbf", unicode.UTF8},
}

// aliases are common names of encodings that the WHATWG index lacks.
var aliases = map[string]string{
	"latin-1": "latin1", "cp936": "gbk", "cp950": "big5", "cp932": "shift_jis", "cp949": "euc-kr",
	"utf16": "utf-16", "utf-8-sig": "utf-8", "mac-roman": "macintosh", "macroman": "macintosh",
}

// Decode returns a file's text in UTF-8, without a byte-order mark and with every line
// ending in "\n". A mark settles the encoding; otherwise name does, if it is not empty.
func Decode(data []byte, name string, warn func(string)) (string, error) {
	for _, s := range signatures {
		if bytes.HasPrefix(data, []byte(s.start)) {
			return "", fault.Inputf("%s", s.advice)
		}
	}
	chosen, err := choose(data, name, warn)
	if err != nil {
		return "", err
	}
	if chosen != encoding.Nop && (chosen != unicode.UTF8 || !utf8.Valid(data)) {
		if data, err = chosen.NewDecoder().Bytes(data); err != nil {
			return "", fault.Input(err)
		}
		if at := bytes.IndexRune(data, utf8.RuneError); at >= 0 {
			return "", fault.Inputf("line %d is damaged, or not in the encoding that the file's start or --encoding gives; save the file as UTF-8", lineAt(data, at))
		}
	}
	if at := bytes.IndexByte(data, 0); at >= 0 {
		return "", fault.Inputf("line %d has a NUL byte, so this is not plain text; save it as CSV or text in UTF-8", lineAt(data, at))
	}
	text := strings.TrimSuffix(strings.TrimLeft(string(data), "\ufeff"), "\x1a") // DOS ends a file with ^Z
	if strings.Contains(text, "\r") {
		text = lineEnds.Replace(text)
	}
	return text, nil
}

var lineEnds = strings.NewReplacer("\r\r\n", "\n", "\r\n", "\n", "\r", "\n")

func lineAt(data []byte, at int) int { return 1 + bytes.Count(data[:at], []byte("\n")) }

func choose(data []byte, name string, warn func(string)) (encoding.Encoding, error) {
	var named encoding.Encoding
	if name != "" {
		key := strings.ToLower(name)
		if alias, ok := aliases[key]; ok {
			key = alias
		}
		var err error
		if named, err = htmlindex.Get(key); err != nil {
			return nil, parse.Unknown("encoding", name, []string{"utf-8", "utf-16", "gbk", "big5", "shift_jis", "euc-kr", "windows-1250", "windows-1251", "windows-1252", "macintosh"})
		}
	}
	for _, mark := range marks {
		if bytes.HasPrefix(data, []byte(mark.start)) {
			return mark.encoding, nil
		}
	}
	if named != nil {
		return named, nil
	}
	if wide := unmarkedUTF16(data); wide != nil {
		return wide, nil
	}
	if utf8.Valid(data) || bytes.IndexByte(data, 0) >= 0 {
		return encoding.Nop, nil // good as it is, or past helping
	}
	line, word := firstForeignWord(data)
	western, _ := charmap.Windows1252.NewDecoder().Bytes(word) // these decoders replace, and never fail
	if looksWestern(data) {
		warn(fmt.Sprintf("the file is not UTF-8, and is read as Windows-1252 (line %d has %s); if that is wrong, give --encoding", line, parse.Quote(string(western))))
		return charmap.Windows1252, nil
	}
	chinese, _ := simplifiedchinese.GBK.NewDecoder().Bytes(word)
	return nil, fault.Inputf("line %d is not UTF-8: it has %s in GBK, but %s in Windows-1252; give --encoding gbk, --encoding windows-1252 or another, or save the file as UTF-8",
		line, parse.Quote(string(chinese)), parse.Quote(string(western)))
}

// unmarkedUTF16 knows UTF-16 by the zero byte beside each digit and separator.
func unmarkedUTF16(data []byte) encoding.Encoding {
	start := data[:min(len(data), 4096)]
	var zeros [2]int
	for i, b := range start {
		if b == 0 {
			zeros[i%2]++
		}
	}
	switch {
	case len(data)%2 != 0 || 8*(zeros[0]+zeros[1]) < len(start):
		return nil
	case zeros[1] > 4*zeros[0]:
		return unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)
	case zeros[0] > 4*zeros[1]:
		return unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)
	}
	return nil
}

// firstForeignWord returns the word around the first byte that is not UTF-8.
func firstForeignWord(data []byte) (line int, word []byte) {
	at := 0
	for {
		r, size := utf8.DecodeRune(data[at:])
		if r == utf8.RuneError && size <= 1 {
			break
		}
		at += size
	}
	start, end := at, at
	for start > 0 && data[start-1] >= '@' {
		start--
	}
	for end < len(data) && data[end] >= '@' {
		end++
	}
	return lineAt(data, at), data[start:end]
}

// looksWestern reports whether the bytes past ASCII are accented letters and signs that
// stand among plain ones. East Asian text has them in pairs, and Cyrillic in long runs.
func looksWestern(data []byte) bool {
	const signs = "\x80\x85\x91\x92\x93\x94\x96\x97\x9c\xa0\xa1\xa3\xa7\xab\xb0\xb2\xb5\xbb\xbd\xbf"
	run, single := 0, false
	for i, b := range data {
		if b < utf8.RuneSelf {
			run = 0
			continue
		}
		if run++; run > 3 || b < 0xc0 && strings.IndexByte(signs, b) < 0 {
			return false
		}
		single = single || run == 1 && (i+1 == len(data) || data[i+1] < utf8.RuneSelf)
	}
	return single
}
