package tokens

// word prices the capitals and then the lower-case letters at start, so that
// getUserName is three words. A word that reads as English is a token at almost
// any length. Hashes, names and other languages split, mostly between letters
// that English seldom puts together.
func word(s string, start int) (cost, end int) {
	end = start
	for end < len(s) && isUpper(s[end]) {
		end++
	}
	capitals := end - start
	for end < len(s) && isLower(s[end]) {
		end++
	}
	w := s[start:end]

	cost = token + 8*max(0, capitals-1) + 30*max(0, len(w)-12)
	for i := 1; i < len(w); i++ {
		if follows[w[i-1]%32]&(1<<(w[i]%32)) == 0 {
			cost += 65
		}
	}
	if len(w) > 3 {
		if start == 0 || s[start-1] != ' ' || capitals > 0 {
			cost += 3 * (len(w) - 3) // the form with a space and no capital is the commonest
		}
		switch w[len(w)-1] {
		case 'a', 'i', 'o', 'u': // few English words end so
			cost += 70
		}
	}
	return cost, end
}

// follows holds, for each letter, the set of letters that often come next in
// English and in code. A letter's index, in either case, is its byte modulo 32.
var follows = func() (sets [32]uint32) {
	for letter, next := range [...]string{
		'a': "bcdfgiklmnprstuvwxy",
		'b': "aeijlorsuy",
		'c': "acehiklorstuy",
		'd': "abdeilorsuy",
		'e': "abcdefgiklmnpqrstvwxy",
		'f': "aefilortuy",
		'g': "aeghilnorsu",
		'h': "aeiortu",
		'i': "abcdefgklmnoprstvxz",
		'j': "eou",
		'k': "aeis",
		'l': "adefilopstuy",
		'm': "abeilmopsuy",
		'n': "acdefgiklnostuvy",
		'o': "abcdfgijklmnoprstuvw",
		'p': "adehiloprstuy",
		'q': "u",
		'r': "acdefgiklmnorstuvy",
		's': "acehiklmnopstuwy",
		't': "acefhilmoprstuwy",
		'u': "abcdegilmnprst",
		'v': "aeio",
		'w': "aehinors",
		'x': "aceipt",
		'y': "elopst",
		'z': "e",
	} {
		for _, b := range next {
			sets[letter%32] |= 1 << (b % 32)
		}
	}
	return sets
}()
