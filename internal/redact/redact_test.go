package redact

import (
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"
)

// Fake tokens are put together at run time, so that no scanner reports this file.
const (
	body      = "q7Lm2Xv9Rt4Bn8Kd3Wf6Hs1Zc5Jy0Pg7Ue2Ai9Ob4Tx8Nw3Mr6"
	sha       = "9fceb02d0ae598e95dc970b74767f19372d61af8"
	uuid      = "3f2b8c1e-7a4d-4e9b-b1c6-5d8e2f0a9c73"
	beginKey  = "-----BEGIN RSA " + "PRIVATE KEY-----"
	endKey    = "-----END RSA " + "PRIVATE KEY-----"
	prose     = "We moved the orders service to Postgres last week, and Dana said that the nightly report is the key reason why the old cluster has to stay until March."
	jwtHeader = "ey" + "JhbGciOiJIUzI1NiJ9"
)

// In each text, «» marks what must be masked.
var secrets = map[string][]string{
	"assigned secret": {
		`export API_TOKEN=«fake-0123456789abcdef»`,
		`POSTGRES_PASSWORD=«postgres» docker compose up`,
		`PGPASSWORD=«s3cr3t» psql`,
		`JWT_SECRET=«supersecret»`,
		`DB_PASS=«swordfish»`,
		`DB_PASSWORD_PROD=«hunter2»`,
		`API_KEY_2=«` + uuid + `»`,
		`STRIPE_KEY=«` + body + `»`,
		`SECRET_KEY_BASE=«` + sha + `»`,
		`aws_secret_access_key = «wJalr/K7MDENG/bPxRf+` + body[:20] + `»`,
		`AWS_SECRET_ACCESS_KEY=«/` + body[:39] + `»`,
		`token=«` + sha + `»`,
		`TOKEN=«` + strings.Repeat(body, 20) + `» make deploy`,
		"db:\n  password: «swordfish»\n  port: 5432",
		"password: «correct-horse-battery» # rotate me",
		"password: «123456»",
		`password: «p@ss,w0rd&more»`,
		`{"user":"ann","password":"«two \"words\"»","port":1}`,
		`{"apiKey": "«` + body + `»"}`,
		`"{\"client_secret\":\"«abc123def456»\"}"`,
		`passphrase = "«correct horse battery staple»"`,
		`password = '«пароль123»'`,
		`password = "«hunter2»`,
		`const dbPassword = "«swordfish»";`,
		`token := "«fake-0123456789abcdef»"`,
		`var apiKey string = "«abc123def456»"`,
		`api_key: str = "«abc123def456»"`,
		`SECRET_KEY = b"«abc123def456»"`,
		`'secret' => '«abc123def456»',`,
		`os.environ["API_KEY"] = "«abc123def456»"`,
		`os.Setenv("API_KEY", "«abc123def456»")`,
		`if password == "«hunter2»":`,
		`connect(user="ann", password="«swordfish»")`,
		`spring.datasource.password=«swordfish»`,
		`<password>«swordfish»</password>`,
		`mysql --password=«swordfish» orders`,
		`login --password «swordfish» --user ann`,
		`deploy --api-key «abc123def456» now`,
		`https://example.com/v1?access_token=«abc123def456»&page=2`,
		`Server=db;Password=«swordfish»;Database=orders`,
		`host=db password=«s3cr3t» dbname=orders`,
		`curl -H "X-Api-Key: «abc123def456»" example.com`,
		`//registry.example.com/:_authToken=«` + uuid + `»`,
		`**Password:** «hunter2!x»`,
		"API key: `«abc123def456»`",
		`password：«hunter2»，别告诉别人`,
		`数据库密码:«Xk29fjq0Pz»`, `数据库密码：«Xk29fjq0Pz»，别告诉别人`, `密码是«Xk29fjq0Pz»`, `{"密碼": "«123456»"}`,
		"パスワード：\u3000«Xk29fjq0Pz»", `パスワードは「«Xk29fjq0Pz»」です`, `비밀번호: «Xk29fjq0Pz»`, `password＝«Xk29fjq0Pz»`,
		`Пароль от базы: «Xk29fjq0Pz»`, `Datenbankpasswort: «Xk29fjq0Pz»`, "Mot de passe\u00a0: «Xk29fjq0Pz»",
		`la contraseña es «Xk29fjq0Pz»`, `DB_SENHA=«Xk29fjq0Pz»`, `API密钥：«` + body + `»`,
		`<tr><td>Password</td><td>«Xk29fjq0Pz»</td></tr>`,
		`Staging: Name: password; Value: «Xk29fjq0Pz»`,
		`(set TOKEN=«abc123def456»).`,
		`"first\nTOKEN=«abc123def456»\nlast"`,
	},
	"cookie": {
		`Cookie: sessionid=«8f3kq0zPq91LmZx7Tt2a»`,
		`cookie: theme=dark; PHPSESSID=«abc123def456»; lang=en-US`,
		`Set-Cookie: id=«` + body + `»; Path=/; Domain=app1.example.com; HttpOnly`,
		`curl -H 'Cookie: connect.sid=«s%3A` + body + `.x»' example.com`,
		`curl -b "sid=«abc123def456»" example.com`,
		`curl --cookie sid=«abc123def456» example.com`,
		`{"Cookie": "_app_session=«` + sha + `»"}`,
		`document.cookie = "sid=«abc123def456»";`,
		`Cookie：JSESSIONID=«1A530637289A03B07199A44E8D531427»`,
	},
	"table cell": {
		`| password | «Xk29fjq0Pz» |`,
		`|API key|«abc123def456»|`,
		"| **DB password (staging)** | `«Xk29fjq0Pz»` | rotate monthly |",
		`| 密码 | «Xk29fjq0Pz» |`,
		"| User | Password | Host |\n|---|---|---|\n| ann | «Password123!» | db1.internal |\n\n| a | build2024 | c |",
		" user | password\n------+---------\n ann  | «Xk29fjq0Pz»\n",
		"password\tuser\n«Xk29fjq0Pz»\tserver01",
		"user,password,host\r\nann,«Xk29fjq0Pz»,server01",
		`| Password | «Xk29fjq0Pz» (staging) |`,
		"| Password | `«Xk29fjq0Pz»` — rotate monthly |",
		`| Password | **«Xk29fjq0Pz»** for staging |`,
		`| Password | «Xk29fjq0Pz», until March |`,
		"| User | Password |\n|---|---|\n| ann | «hunter2» (old) |",
		"| Note | Password |\n|---|---|\n| a \\| b | «Xk29fjq0Pz» |",
		"| Token | Value |\n|---|---|\n| «" + body + "» | admin |",
		"| User | Token |\n|---|---|\n| ann | «Xk29fjq0Pz» |",
		"name,password\n\"Smith, Bob\",«Xk29fjq0Pz»",
		"name;password;host\r\n\"Bob \"\"B; S\"\"\";«Xk29fjq0Pz»;server01\r\n",
		"note,password\n\"one,\ntwo\",«Xk29fjq0Pz»\n",
		"name,password\nbob,\"«Xk29,fjq0Pz»\"",
		"size,password\n\"5 inch,«Xk29fjq0Pz»",
		"user, password\nbob, «Xk29fjq0Pz»",
		"  user name; password; host\n  \"Smith; Bob\"; «Xk29fjq0Pz»; server01\n",
	},
	"sql password": {
		`CREATE USER 'bob'@'%' IDENTIFIED BY '«Xk29fjq0Pz»';`,
		`IDENTIFIED BY '«SECRET»'`,
		"alter user bob\n  identified by \"«swordfish»\"",
		`grant all on *.* to bob identified by '«it''s me»'`,
		`ALTER USER bob IDENTIFIED WITH mysql_native_password BY '«swordfish»'`,
		`CREATE USER bob IDENTIFIED VIA ed25519 USING PASSWORD('«swordfish»')`,
		`CREATE USER scott IDENTIFIED BY «tiger»;`,
		`create role bob with login encrypted password '«swordfish»'`,
		`SET PASSWORD FOR 'bob'@'%' = '«swordfish»'`,
		`mysql -e "CREATE USER bob IDENTIFIED BY '«Xk29fjq0Pz»'"`,
	},
	"command password": {
		`mysql -p«SECRET»`,
		`mysql -u root -p«swordfish» orders`,
		"/usr/bin/mysqldump -h db.internal \\\n  -p'«two words»' orders",
		"run `docker exec db mariadb -uroot -p«Xk29!fjq»` first",
		`sshpass -p «Xk29fjq0Pz» ssh x`,
		`sshpass -p «swordfish» ssh -p 2222 x`,
		`redis-cli -h cache -p 6379 -a «Xk29fjq0Pz» ping`,
		`docker login -u ann -p «swordfish»`,
		`mongosh -u ann -p "«swordfish»" orders`,
		`sqlcmd -S db -U sa -P «Xk29fjq0Pz»`,
		`ldapsearch -D cn=admin -w «swordfish» -b dc=example`,
		`keytool -list -storepass «swordfish»`,
		`openssl rsa -passin pass:«swordfish» -in a.pem`,
		`mysql -e 'a;' -p«SECRET»`,
		`mysql -e"select a, zip from b; select 1 | 2" -p«swordfish»`,
		"mysql --execute='a;\nb;' -p«Xk29fjq0Pz»",
		`sh -c "mysql -e \"a;\" -p«Xk29fjq0Pz»"`,
		`mysql -e a\; '-p«Xk29fjq0Pz»'`,
		`mysql -e "system redis-cli -a «Xk29fjq0Pz»"`,
		`mysql -u zip -p«swordfish»`,
		`mysqldump shop orders -p«swordfish»`,
		`sudo -E mysql -p«swordfish»`,
		`docker exec -it mongo mongo -p «1234»`,
		`docker run --rm mongo -p «Xk29fjq0Pz»`,
		`Log in to mysql as the root user with -p«swordfish»`,
		`mysql on staging needs the flag -p«Xk29fjq0Pz»`,
		`smbclient //nas/share -U ann%«swordfish»`,
	},
	"stated secret": {
		`the password is «hunter2!x»`,
		`The password for the staging database is «Tr0ub4dor&3».`,
		`the wifi password is "«hunter2»", I think`,
		`My API key is «` + body + `», keep it safe`,
		`the token is: «` + sha + `»`,
		`I changed the password to «Summer2024!» today`,
		`the password is now **«hunter2»**`,
		`log in as ann with password «hunter2»`,
	},
	"authorization": {
		`Authorization: Bearer «abc123»`,
		`curl -H 'Authorization: Basic «dXNlcjpwYXNz»' example.com`,
		`{"Authorization": "Token «` + sha + `»"}`,
		`req.Header.Set("Authorization", "Bearer «17|` + body + `»")`,
		`send Bearer «` + body + `».`,
	},
	"url password": {
		`postgres://ann:«swordfish»@db:5432/orders`,
		`DATABASE_URL=postgres://ann:«p@ss»@db/orders?to=a@b.com`,
		`mongodb+srv://ann:«a/b#c»@cluster.example.com`,
		`redis://:«123456»@cache:6379`,
		`ann:«swordfish»@tcp(db:3306)/orders`,
		`curl -u ann:«swordfish» https://example.com`,
	},
	"private key": {
		beginKey + "\n«" + body + "\n" + body + "\nab==»\n" + endKey + "\nafter",
		beginKey + "\n«" + body + "\n" + body + "»\n\nThat is all I pasted.",
		beginKey + "\n«" + body + "»",
		beginKey + "\r\n«c2hvcnQ»\r\n" + endKey,
		beginKey + " «" + body + " " + body + "» " + endKey,
		beginKey + "\n«Proc-Type: 4,ENCRYPTED\nDEK-Info: AES-128-CBC,0A1B2C3D4E5F6071\n\n" + body + "»\n" + endKey,
		`{"pem": "` + beginKey + `\n«` + body + `\n` + body + `»\n` + endKey + `\n"}`,
	},
	"jwt":                {"got «" + jwtHeader + ".eyJzdWIiOiIxIn0." + body + "». Then"},
	"anthropic key":      {"«sk-" + "ant-api03-" + body + "»"},
	"aws access key":     {"id «AK" + "IAQ7LM2XV9RT4BN8KD», region eu"},
	"github token":       {"«gh" + "p_" + body[:36] + "»", "https://«github" + "_pat_" + body + "»@example.com", "${T:-«gh" + "s_" + body + "»}"},
	"gitlab token":       {"use «gl" + "pat-" + body[:20] + "»."},
	"google key":         {"maps?key=«AI" + "za" + body[:35] + "»&z=3"},
	"google token":       {"«ya" + "29." + body + "»"},
	"hugging face token": {"令牌是«h" + "f_" + body[:34] + "»。"},
	"npm token":          {"«np" + "m_" + body[:36] + "»"},
	"openai key":         {"«sk-" + "proj-" + body + "»"},
	"pypi token":         {"«py" + "pi-AgEI" + body + "»"},
	"slack token":        {"«xo" + "xb-123456789012-" + body[:24] + "»"},
	"slack webhook":      {"https://hooks.slack" + ".com/services/«T01234567/B01234567/" + body[:24] + "»"},
	"stripe key":         {"«sk_" + "live_" + body[:24] + "»"},
}

var harmless = []string{
	"", prose,
	"fixed in " + sha, "request " + uuid, "commit=" + sha, "id: " + uuid, "cache_key=" + sha, "IDEMPOTENCY_KEY=" + uuid,
	"the token bug was fixed in " + sha,
	"next_page_token=" + body, "PUBLIC_KEY=" + body,
	`password = request.form["password"]`,
	`token = os.Getenv("TOKEN")`,
	`apiKey: process.env.API_KEY_2,`,
	`secret = cfg.s3.secret`,
	`token = tokens2`,
	`private_key = ed25519.Ed25519PrivateKey.generate()`,
	`secret = "AWS_SECRET_ACCESS_KEY"`,
	`RETRY_KEY = "fs.s3.retryCount"`,
	`arn:aws:secretsmanager:eu-west-1:1:secret:orders-a1B2c3`,
	`password = new_password`,
	`connect(password=password, token=token)`,
	`{ password: hashedPassword }`,
	`print("password: " + password + "x")`,
	`const AccessToken = "access_token"`,
	`fields = ["password", "email"]`,
	`TOKEN=$GITHUB_TOKEN`, `TOKEN="${GITHUB_TOKEN}"`, `PASSWORD=$(cat secret2.txt)`, `PASSWORD=%DB_PASS%`,
	`token: ${{ secrets.TOKEN }}`, `password: "{{ vault_db1 }}"`,
	`API_KEY=<your-key>`, `API_KEY=your_api_key`, `api_key="YOUR_API_KEY_HERE"`, `API_KEY=xxxxxxxxxxxx`, `PASSWORD=********`,
	`PASSWORD=`, `password = ""`, "password:\n  type: string",
	`max_tokens=4096`, `token_count: 123456789`, `tokenizer=cl100k_base`, `eos_token="</s>"`,
	`password: string`, `password: Optional[str] = None`, `secret: bytes32`, `token: Vec<u8>`, `Password string`,
	`password_file=/run/secrets/db1`, `PWD=/home/ann/src2`, `PRIVATE_KEY=~/.ssh/id_ed25519`, `secret: prod/db/v2`,
	`{"password": "Password is required"}`, `credentials: "same-origin"`, `bypass=rule1234`,
	"The password is stored in Vault.", "the password is SHA-256 hashed", "the token is base64-encoded",
	"The password policy is ISO27001.", "add the password to server01", "Password: at least 8 characters",
	"The secret is patience!", "use --password instead of the prompt",
	"Authorization: Bearer $TOKEN", "Authorization: Bearer <token>", "Authorization: Bearer YOUR_ACCESS_TOKEN",
	"Bearer authentication", "basic HTML5 skills", "Authorization: uses OAuth2",
	"postgres://ann@db:5432/orders", "postgres://user:password@db", "postgres://ann:${PASS}@db",
	"http://localhost:8080/@ann", "ssh://git@example.com:22/a", "git@example.com:acme/api.git", "docker run -u 1000:1000 app",
	"Cookie: theme=dark; lang=en-US", "Cookie: sessionid=<id>", "Cookie: sid=$SESSION", "Set-Cookie: sid=; Max-Age=0",
	"cookie = request.cookies.get(name)", "The cookie is set at login", "git checkout -b fix=" + sha,
	"| password | string | required |", "| password | varchar(255) |", "| password | The user's password |", "| token | 4096 |",
	"| User | Password | Last login |\n|---|---|---|\n| ann2024 | hashed | 2024-01-01 |",
	"echo $PASSWORD | sha256sum", "cat token | base64",
	"login(user, password,\n      user2, retries100,", "\tPassword\tstring\n\tRetries\tuint128",
	"mysql -u root -p orders", "mysql -p$DB_PASS", `mysql -p"${DB_PASS}"`, "mysql -P3306", "mysql -p<password>", "mysql db; mkdir -pv a",
	"docker run --name mysql -p3306:3306 app", "find /var/lib/mysql -perm 600", "ssh -p 2222 x", "sshpass -e ssh -p 2222 x",
	`run("mysql -p"+secret+" orders")`, "docker run --name mongo -p 27017:27017/tcp mongo",
	"sshpass -p takes the password", "docker run -p 8080:80 app", "redis-cli -p 6379", "openssl rsa -passin env:KEY_PASS",
	"mysql with go test -parallel=4", "mysql tests need go test -parallel 4", "mysqldump is run by make -parallel=4",
	"docker run --name mongo -p 27017", "docker run --name=mongo -p 27017 -d x", "docker run -e DB=mongo -p 27017/tcp",
	"docker run --name mysql -p3306 x", "start mongo in docker -p 27017", `mysql -e "select 1 -price2 from a"`,
	`sh -c "mysql db"; mkdir -pabc "a"`, "mysql isn't up; it's in tar -pxvf",
	"| Token | Value |\n|---|---|\n| spacing-2xl | 48px |\n| fontSize2xl | 24px |\n| `--color-blue-500` | #3b82f6 |",
	"| Token | Size |\n|---|---|\n| radius.3xl | 24px |", "token: spacing-2xl",
	"| password | Base58 encoded |", "| password | 1024 (at most) |", "| password | varchar(255) (hashed) |",
	"First, reset the password\nThen, build2024", "  user, password, \n  user2, retries100, ",
	"Users are identified by 'email'.", "a build is identified by build2024;", `the password "field" is hidden`,
	"CREATE USER bob IDENTIFIED BY '<password>'", "CREATE USER bob IDENTIFIED BY ?;", "CREATE USER bob IDENTIFIED BY RANDOM PASSWORD;",
	"ALTER ROLE bob PASSWORD '${PASS}'", `run("CREATE USER bob IDENTIFIED BY '" + secret + "'")`, "ALTER USER bob PASSWORD EXPIRE;",
	"密码：至少8位", "密码算法: AES128", "Passwort: vergessen", "senha: obrigatória", "contraseña = form.contraseña", "resenha: livro2024",
	"sk-learn-contrib-lightning-v2", "npm_config_registry", "hf_hub_download", "gh" + "p_" + strings.Repeat("x", 36),
	"-----BEGIN PUBLIC KEY-----\n" + body + "\n-----END PUBLIC KEY-----",
	"The file starts with " + beginKey + " and must stay off disk.",
	beginKey + "\n...\n" + endKey,
}

var unmark = strings.NewReplacer("«", "", "»", "")

func TestTextMasksOnlyTheSecret(t *testing.T) {
	for what, texts := range secrets {
		for _, marked := range texts {
			before, _, _ := strings.Cut(marked, "«")
			_, after, _ := strings.Cut(marked, "»")
			got, found := Text(unmark.Replace(marked))
			if got != before+"[REDACTED]"+after || !cmp.Equal(found, []string{what}) {
				t.Errorf("%s\n got %s %q, want one %s", marked, got, found, what)
			}
		}
	}
}

func TestTextKeepsWhatIsNoSecretWithoutAllocating(t *testing.T) {
	for _, s := range harmless {
		if got, found := Text(s); got != s || found != nil {
			t.Errorf("%s\n got %s %q", s, got, found)
		} else if n := testing.AllocsPerRun(5, func() { Text(s) }); n != 0 {
			t.Errorf("%s\n allocates %v times", s, n)
		}
	}
}

func TestTextNamesEachSecretInOrder(t *testing.T) {
	got, found := Text("PASSWORD=hunter2 run redis://:abc@cache gh" + "p_" + body + " TOKEN=" + body)
	if want := "PASSWORD=[REDACTED] run redis://:[REDACTED]@cache [REDACTED] TOKEN=[REDACTED]"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	if diff := cmp.Diff([]string{"assigned secret", "url password", "github token", "assigned secret"}, found); diff != "" {
		t.Error(diff)
	}
}

func TestValueJudgesByName(t *testing.T) {
	for _, c := range []struct {
		name, value, want string
		found             []string
	}{
		{"api_key", "abc123def456", "[REDACTED]", []string{"assigned secret"}},
		{"db.password", "correct horse", "[REDACTED]", []string{"assigned secret"}},
		{"API Key", uuid, "[REDACTED]", []string{"assigned secret"}},
		{"Authorization", "Bearer " + body, "[REDACTED]", []string{"assigned secret"}},
		{"note", "use TOKEN=" + body, "use TOKEN=[REDACTED]", []string{"assigned secret"}},
		{"secret", "redis://:abc@cache", "redis://:[REDACTED]@cache", []string{"url password"}},
		{"password", "[REDACTED]", "[REDACTED]", nil},
		{"password", "", "", nil},
		{"api_key", "${API_KEY}", "${API_KEY}", nil},
		{"dedup_key", sha, sha, nil},
		{"Cookie", "theme=dark; sid=abc123def456", "theme=dark; sid=[REDACTED]", []string{"cookie"}},
		{"数据库密码", "Xk29fjq0Pz", "[REDACTED]", []string{"assigned secret"}},
		{"max_tokens", "4096", "4096", nil},
		{"", uuid, uuid, nil},
	} {
		if got, found := Value(c.name, c.value); got != c.want || !cmp.Equal(found, c.found) {
			t.Errorf("Value(%q, %q) = %q, %q; want %q, %q", c.name, c.value, got, found, c.want, c.found)
		}
	}
}

func checkIdempotent(t *testing.T, s string) {
	t.Helper()
	once, masked := Text(s)
	if twice, found := Text(once); twice != once || found != nil {
		t.Fatalf("text  %.2000q\nonce  %.2000q\ntwice %.2000q %q", s, once, twice, found)
	}
	rest, kept := s, utf8.ValidString(once) || !utf8.ValidString(s)
	for piece := range strings.SplitSeq(once, mask) {
		_, after, ok := strings.Cut(rest, piece)
		rest, kept = after, kept && ok
	}
	if !kept || (once == s) != (masked == nil) {
		t.Fatalf("%q became %q, for %q", s, once, masked)
	}
}

func examples() []string {
	all := slices.Clone(harmless)
	for _, what := range slices.Sorted(maps.Keys(secrets)) {
		for _, marked := range secrets[what] {
			all = append(all, unmark.Replace(marked))
		}
	}
	return all
}

func TestMaskedTextHasNothingLeftToMask(t *testing.T) {
	random, all := rand.New(rand.NewPCG(1, 2)), examples()
	for range 5000 {
		var spliced string
		for range 1 + random.IntN(5) {
			s := all[random.IntN(len(all))]
			switch cut := random.IntN(len(s) + 1); random.IntN(3) {
			case 0:
				s = s[:cut]
			case 1:
				s = s[cut:]
			}
			spliced += s + []string{"", "", " ", "\n"}[random.IntN(4)]
		}
		checkIdempotent(t, spliced)
	}
}

func FuzzTextIsIdempotent(f *testing.F) {
	for _, s := range examples() {
		f.Add(s)
	}
	f.Fuzz(checkIdempotent)
}

// Quadratic work on any of these would take minutes.
func TestRepetitiveTextIsMasked(t *testing.T) {
	for _, unit := range []string{
		"a", " ", "a:", "_1", "_dev", "key ", "token=", "token=$", "token:(", `token="`, `token=\"`, "token=a.", "<token>",
		"password is ", "password for ", "a://b:", "a://", "sk-", "SG.", "hvs.a.", "eyJ.", "eyJaaaaaaaaaa..",
		"bearer ", "authorization:", "curl -u a:$", beginKey, beginKey + body + " ", "PASSWORD=hunter2 ", "pwd=a&",
		"cookie=a;", "cookie ", "cookie:a=", "mysql ", "mysql -p", "mysql -p'", " -p$", "sshpass -p ", "a login ",
		"|", "|password", "password,\n", "password,\"\n", "a,password\n\"", `,"`, `""`, "mysql '", `mysql \"`, "mysql a ",
		"IDENTIFIED BY '", "identified with ", "password ''", "password for ",
		"密码", "密码:", "密码 ", "senha=\"", "senha ", "token</td>", ": token; ", "\u3000",
	} {
		checkIdempotent(t, strings.Repeat(unit, 1<<18/len(unit)))
	}
}

func BenchmarkCleanProse(b *testing.B) {
	b.SetBytes(int64(len(prose)))
	for b.Loop() {
		Text(prose)
	}
}
