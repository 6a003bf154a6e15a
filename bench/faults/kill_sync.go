package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// roundsPerPair is how many times two stores are written to and synced, before new ones take over.
const roundsPerPair = 4

// twoPeers returns two new stores. Each has one ledger.
func (s *site) twoPeers() (peers [2]*site) {
	s.startAfresh()
	for i := range peers {
		peers[i] = s.at(filepath.Join(s.home, fmt.Sprint("peer", i)), s.ledgers[i])
		check(os.Mkdir(peers[i].home, 0o700))
	}
	return peers
}

// writeFacts makes some changes to a peer's own facts. A sync leaves out the record of a fork or a dismissal
// once the other fact is erased, which the ledger does not model. So a peer makes those, or else it erases.
func (s *site) writeFacts(erases bool) {
	t, closeAll := s.open(nil)
	defer closeAll()
	left := []string{"erase", "import"} // imports would fill the ledger, which would then erase
	if erases {
		left = []string{"fork", "dismiss-pair", "undo"}
	}
	l := s.ledgers[0]
	l.kinds = kindsExcept(append(left, "turn", "embed", "recall", "updates", "scrubbing")...)
	check(l.write(25, t.perform))
}

// erasesIn reports whether a peer is the one that erases in a round. They swap with each new pair of stores.
func erasesIn(round, peer int) bool { return round/roundsPerPair%2 == peer }

// requireAlike requires that each peer has exactly what both ledgers say, and that no file has what was erased.
func (s *site) requireAlike(peers [2]*site) {
	for _, peer := range peers {
		both := *peer
		both.ledgers = s.ledgers[:2]
		both.audit()
	}
	s.requireNoTraces()
}

// requireNothingToSync requires that one more sync moves nothing.
func (s *site) requireNothingToSync(sync []string) {
	var report struct {
		Sent, Received, Conflicts int
		Skipped                   []any
	}
	out := s.mustRun(sync...)
	check(json.Unmarshal([]byte(out), &report))
	require(report.Sent+report.Received+report.Conflicts+len(report.Skipped) == 0, "a sync had more to do after it had ended: %s", out)
}

// syncUntilDone kills a peer's sync until one ends. No kill may change the peer's own facts.
func (k *killer) syncUntilDone(peer *site, sync []string) {
	for wasKilled := true; wasKilled; {
		_, wasKilled = k.runOnce(peer.command("loam", sync...))
		check(peer.reconcile(peer.mustRun("export")))
	}
}

// killFolderSync kills the syncs of two stores with one folder.
func killFolderSync(s *site) string {
	k := s.newKiller()
	var peers [2]*site
	sync := []string{"sync", filepath.Join(s.home, "folder"), "--yes", "--json"}
	for round := 0; k.wantsMore(); round++ {
		if round%roundsPerPair == 0 {
			peers = s.twoPeers()
		}
		for i, peer := range peers {
			peer.writeFacts(erasesIn(round, i))
			k.syncUntilDone(peer, sync)
		}
		k.syncUntilDone(peers[0], sync)
		s.requireAlike(peers)
		peers[round%2].requireNothingToSync(sync)
	}
	return fmt.Sprintf("%s; both stores had %s", k.tally(), s.tally())
}

// killServerSync kills a store's syncs with a server. In every other round it first kills the server during one.
func killServerSync(s *site) string {
	k := s.newKiller()
	var peers [2]*site
	serverKills := 0
	for round := 0; k.wantsMore(); round++ {
		if round%roundsPerPair == 0 {
			peers = s.twoPeers()
		}
		local, remote := peers[0], peers[1]
		local.writeFacts(erasesIn(round, 0))
		remote.writeFacts(erasesIn(round, 1))
		if round%2 == 0 {
			k.killServerDuringSync(local, remote)
			serverKills++
		}
		func() {
			n := remote.serve()
			defer n.stop()
			k.syncUntilDone(local, syncWith(n))
			local.requireNothingToSync(syncWith(n))
		}()
		s.requireAlike(peers)
	}
	return fmt.Sprintf("%s, and %d kills of the server; both stores had %s", k.tally(), serverKills, s.tally())
}

func syncWith(n *server) []string { return []string{"sync", "--server", n.URL, "--yes", "--json"} }

// killServerDuringSync kills the server, and then the client, which would wait for it to come back.
func (k *killer) killServerDuringSync(local, remote *site) {
	n := remote.serve()
	defer n.stop()
	client := local.command("loam", syncWith(n)...)
	var errOut strings.Builder
	client.Stderr = &errOut
	check(client.Start())
	time.Sleep(k.nextDelay())
	check(n.cmd.Process.Kill())
	n.stop()
	_ = client.Process.Kill() // it may have ended
	err := client.Wait()
	require(client.ProcessState.ExitCode() <= 1, "a sync crashed: %v\n%.3000s", err, errOut.String())
	for _, peer := range []*site{local, remote} {
		check(peer.reconcile(peer.mustRun("export")))
	}
}
