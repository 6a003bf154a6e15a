package redact

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	fullWidthColon  = "："
	fullWidthEquals = "＝"
)

// A label is a word for a secret in a language other than English.
type label struct {
	text string
	rank rank
}

// labels holds each label under the first byte of its lower-case and upper-case spellings.
var labels = func() (byFirstByte [256][]label) {
	add := func(r rank, list string) {
		for text := range strings.SplitSeq(list, ",") {
			lower, upper := text[0], strings.ToUpper(text)[0]
			byFirstByte[lower] = append(byFirstByte[lower], label{text, r})
			if upper != lower {
				byFirstByte[upper] = append(byFirstByte[upper], label{text, r})
			}
		}
	}
	add(password, "密码,密碼,口令,パスワード,暗証番号,비밀번호,패스워드,암호,รหัสผ่าน,mật khẩu,kata sandi,पासवर्ड")
	add(password, "пароль,парола,лозинка,κωδικός πρόσβασης,كلمة المرور,كلمة السر,رمز عبور,סיסמה,סיסמא,şifre,Şifre,parola")
	add(password, "passwort,kennwort,mot de passe,mdp,contraseña,contrasena,contrasenya,senha,palavra-passe,wachtwoord")
	add(password, "hasło,haslo,heslo,jelszó,lozinka,lösenord,passord,adgangskode,salasana")
	add(keyName, "密钥,秘钥,密鑰,金鑰,秘密鍵,APIキー,シークレット,API 키,clé API,clé secrète,clave secreta,chave secreta")
	add(ambiguous, "令牌,トークン,토큰,токен,секрет,clave,jeton,schlüssel")
	return byFirstByte
}()

// labelStarts marks each pair of bytes that a label can start with, so that most text needs no comparing.
var labelStarts = func() *[256][256]bool {
	var starts [256][256]bool
	for first, list := range labels {
		for _, l := range list {
			starts[first][l.text[1]] = true
			starts[first][strings.ToUpper(l.text)[1]] = true
			starts[first][strings.ToLower(l.text)[1]] = true
		}
	}
	return &starts
}()

// labelAt returns the label that starts at i, if it ends a word there. It may be the end of a
// longer one, as in Datenbankpasswort.
func labelAt(s string, i int) (found span, r rank) {
	for _, l := range labels[s[i]] {
		end := i + len(l.text)
		if end > len(s) || !strings.EqualFold(s[i:end], l.text) {
			continue
		}
		isLatin := letter.has(s[end-1])
		if isLatin && (wordByte.at(s, end) || len(l.text) < len("passwort") && letter.at(s, i-1)) {
			continue
		}
		return span{i, end}, l.rank
	}
	return span{}, ordinary
}

// rankOfLabel ranks a name, in any language, by how it ends.
func rankOfLabel(name string) rank {
	if r := rankOf(name); r != ordinary {
		return r
	}
	for i := max(0, len(name)-lookahead/2); i < len(name); i++ {
		if found, r := labelAt(name, i); found.end == len(name) {
			return r
		}
	}
	return ordinary
}

// labelled masks the secrets that follow a label.
func (m *masker) labelled() {
	s := m.text
	for i := 0; i+1 < len(s); i++ {
		if !labelStarts[s[i]][s[i+1]] {
			continue
		}
		name, r := labelAt(s, i)
		if r == ordinary {
			continue
		}
		// A plain word may be that language's "required" or "forgotten", so the value must look like a secret.
		secret, ok := assignment(s, name, r)
		ok = ok && isSecret(name.of(s), r, secret.of(s), loose)
		if !ok {
			secret, ok = statedAfterLabel(s, name, r)
		}
		if ok {
			m.hide(secret, assigned)
			i = secret.end - 1
		}
	}
}

// links are what joins a label to its value in a sentence: a colon, or a word for "is".
var links = []string{
	":", fullWidthColon, "是", "为", "為", "は", "는 ", "은 ", " ist ", " lautet ", " est ", " es ", " é ", " è ", " is ", " là ", " — ", " - ",
}

// statedAfterLabel returns the secret that follows a label, or follows a link a few words later, as
// in "Passwort für die Datenbank: hunter2".
func statedAfterLabel(s string, name span, r rank) (secret span, ok bool) {
	const farthest = 48
	if secret, ok := stated(s, skipSpaces(s, name.end), r); ok {
		return secret, true
	}
	for i := name.end; i < min(len(s), name.end+farthest); {
		for _, link := range links {
			if strings.HasPrefix(s[i:], link) {
				return stated(s, skipSpaces(s, skipAny(s, i+len(link), ":")), r)
			}
		}
		next, size := utf8.DecodeRuneInString(s[i:])
		inQualifier := next == ' ' || i > name.end && (unicode.IsLetter(next) || next == '\'')
		if !inQualifier {
			break
		}
		i += size
	}
	return span{}, false
}

// skipSpaces returns the end of the run of spaces, of any width, that starts at i.
func skipSpaces(s string, i int) int {
	return len(s) - len(strings.TrimLeft(s[i:], " \t\u00a0\u202f\u3000"))
}
