package forgetest

import (
	"cmp"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"testing"
	"time"
)

// Pages are short, so that a few pull requests exercise paging.
const giteaConfig = `[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = %d
ROOT_URL = http://%s/
LOCAL_ROOT_URL = http://%[2]s/
DISABLE_SSH = true
OFFLINE_MODE = true
[database]
DB_TYPE = sqlite3
SQLITE_TIMEOUT = 60000
SQLITE_JOURNAL_MODE = WAL
[security]
INSTALL_LOCK = true
[api]
MAX_RESPONSE_ITEMS = 2
[cron.update_checker]
ENABLED = false
[actions]
ENABLED = false
[oauth2]
ENABLED = false
[indexer]
ISSUE_INDEXER_TYPE = db
[queue]
TYPE = channel
[log]
LEVEL = Warn
`

// Gitea starts the Gitea at LOAM_TEST_GITEA, or else the one on PATH. With neither,
// the test is skipped, or in CI, fails. The token is that of acme, an administrator.
func Gitea(t testing.TB) *Server {
	t.Helper()
	named := os.Getenv("LOAM_TEST_GITEA")
	binary, err := exec.LookPath(cmp.Or(named, "gitea"))
	if err != nil {
		err = fmt.Errorf("%w; get it with `micromamba create -p DIR -c conda-forge gitea`, and set LOAM_TEST_GITEA to DIR/bin/gitea", err)
		if named == "" && os.Getenv("CI") == "" {
			t.Skip(err)
		}
		t.Fatal(err)
	}
	binary, err = filepath.Abs(binary)
	must(t, err)
	home, err := os.MkdirTemp("", "loam-gitea-") //nolint:usetesting // another user may have to reach it
	must(t, err)
	t.Cleanup(func() { os.RemoveAll(home) })
	config := filepath.Join(home, "app.ini")

	// The port is held for as long as possible, so that no other test takes it.
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	defer listener.Close()
	address := listener.Addr().(*net.TCPAddr)
	must(t, os.WriteFile(config, fmt.Appendf(nil, giteaConfig, address.Port, address), 0o600))
	attributes, err := confine(home, config)
	must(t, err)
	command := func(args ...string) *exec.Cmd {
		cmd := exec.Command(binary, append([]string{"--work-path", home, "--custom-path", home, "--config", config}, args...)...)
		cmd.Dir = home
		cmd.SysProcAttr = attributes
		cmd.WaitDelay = 5 * time.Second
		cmd.Env = []string{"HOME=" + home, "TMPDIR=" + home, "PATH=" + os.Getenv("PATH"), "SYSTEMROOT=" + os.Getenv("SYSTEMROOT")}
		return cmd
	}
	var out []byte
	for _, args := range [][]string{
		{"migrate"},
		{
			"admin", "user", "create", "--admin", "--username=acme", "--email=acme@example.com",
			"--random-password", "--must-change-password=false", "--access-token",
		},
	} {
		if out, err = command(args...).CombinedOutput(); err != nil {
			t.Fatalf("gitea %s: %v (under root it runs as nobody, who must be able to reach it)\n%s", args[0], err, out)
		}
	}
	site := "http://" + address.String()
	token := regexp.MustCompile(`\b[0-9a-f]{40}\b`).Find(out)
	s := &Server{Kind: "gitea", RepoURL: site + "/acme/docs.git", APIURL: site + "/api/v1", Token: string(token)}

	listener.Close()
	serve(t, command("web"), s)
	repo := map[string]any{"name": "docs", "private": true, "auto_init": true, "readme": "Default", "default_branch": "main"}
	s.Call(t, http.MethodPost, "/user/repos", repo, nil)
	return s
}

// serve runs web until the test ends, and returns once s answers.
func serve(t testing.TB, web *exec.Cmd, s *Server) {
	t.Helper()
	log, err := os.Create(filepath.Join(web.Dir, "web.log"))
	must(t, err)
	defer log.Close()
	web.Stdout, web.Stderr = log, log
	must(t, web.Start())
	exited := make(chan struct{})
	go func() { _ = web.Wait(); close(exited) }()
	t.Cleanup(func() {
		kill(web.Process)
		<-exited
		if t.Failed() {
			text, _ := os.ReadFile(log.Name())
			t.Logf("Gitea's log:\n%s", text)
		}
	})
	await(t, func() (bool, error) {
		_, _, err := s.send(http.MethodGet, "/user", nil, nil)
		select {
		case <-exited:
			return false, fmt.Errorf("gitea web stopped: %v", web.ProcessState)
		default:
			return true, err
		}
	})
}
