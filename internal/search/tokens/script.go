package tokens

// runeCost prices a character outside ASCII by how well vocabularies cover its
// script. One that they do not cover costs a token for each of its bytes.
func runeCost(r rune) int {
	switch {
	case r < 0xc0: // Latin-1 signs
		return 120
	case r < 0x100: // Western European letters
		return 90
	case r < 0x180: // Central European letters
		return 120
	case r < 0x370:
		return 200
	case r < 0x400: // Greek
		return 105
	case 0x430 <= r && r < 0x450: // Russian lower case
		return 47
	case 0x410 <= r && r < 0x430: // Russian capitals
		return 100
	case r < 0x530: // other Cyrillic, which also splits the word around it
		return 270
	case 0x5d0 <= r && r < 0x600: // Hebrew
		return 120
	case 0x620 <= r && r < 0x650: // Arabic
		return 85
	case r < 0x800:
		return 200
	case 0x900 <= r && r < 0x980: // Devanagari
		return 120
	case 0x980 <= r && r < 0xa00, 0xb80 <= r && r < 0xc00: // Bengali, Tamil
		return 155
	case 0xe00 <= r && r < 0xe80: // Thai
		return 100
	case 0x900 <= r && r < 0x1100, 0x1780 <= r && r < 0x1800: // the rest of South Asia, Georgian, Khmer
		return 215
	case 0x1ea0 <= r && r < 0x1f00: // Vietnamese
		return 20
	case r == '’':
		return 30
	case 0x2010 <= r && r < 0x2030: // dashes, quotes, bullets
		return 100
	case 0x2000 <= r && r < 0x2200, 0x2500 <= r && r < 0x2600: // currencies, arrows, box drawing
		return 180
	case 0x2200 <= r && r < 0x2800: // mathematics, dingbats
		return 240
	case 0x3000 <= r && r < 0x3040, 0xfe00 <= r && r < 0xfe10, 0xff00 <= r && r < 0xff20: // CJK punctuation, variation selectors
		return 100
	case 0x3040 <= r && r < 0x3100: // kana
		return 90
	case 0x4e00 <= r && r < 0xa000: // Han
		return 135
	case 0xac00 <= r && r < 0xd7b0: // Hangul
		return 110
	case r < 0x10000, 0x1f000 <= r && r < 0x1fb00: // emoji share their first two bytes
		return 300
	}
	return 400
}
