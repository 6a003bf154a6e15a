package main

import (
	"bytes"
	"io"
	"net"
	"sync"
	"sync/atomic"
)

// A cut is one way to break a connection to PostgreSQL during a write.
type cut struct {
	point cutPoint
	// skip is how many of the write's messages get through before a cut that is midway.
	skip int
	// silent drops all that follows and tells neither end. Otherwise the node's end is reset, and
	// orphaned says that the database's end is not.
	silent, orphaned bool
}

type cutPoint int

const (
	midway       cutPoint = iota // at one of the messages after BEGIN, of which COMMIT is the last
	beforeCommit                 // COMMIT does not arrive
	beforeAnswer                 // COMMIT arrives, and its answer does not
)

// A proxy passes a node's connections on to PostgreSQL, and cuts one when it is armed.
type proxy struct {
	listener net.Listener
	database string
	armed    atomic.Pointer[cut]
	// made gets a value when the armed cut has been made.
	made chan struct{}

	mu    sync.Mutex
	conns []net.Conn
}

func startProxy(database string) *proxy {
	p := &proxy{listener: must(net.Listen("tcp", "127.0.0.1:0")), database: database, made: make(chan struct{}, 1)}
	go p.accept()
	return p
}

func (p *proxy) accept() {
	for {
		node, err := p.listener.Accept()
		if err != nil {
			return
		}
		database, err := net.Dial("tcp", p.database)
		if err != nil {
			node.Close()
			continue
		}
		p.mu.Lock()
		p.conns = append(p.conns, node, database)
		p.mu.Unlock()
		l := &link{proxy: p, node: node.(*net.TCPConn), database: database}
		go l.relay(node, database, l.passesRequest)
		go l.relay(database, node, l.passesAnswer)
	}
}

func (p *proxy) stop() {
	p.listener.Close()
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, conn := range p.conns {
		conn.Close()
	}
}

// A link is one connection through a proxy.
type link struct {
	proxy    *proxy
	node     *net.TCPConn
	database net.Conn
	// writing says that a transaction which writes is open, and sent counts its messages.
	writing bool
	sent    int
	// atAnswer is the cut to make at the database's next message.
	atAnswer atomic.Pointer[cut]
	isCut    atomic.Bool
}

// relay copies one direction. After a cut it passes on nothing, not even the end of the connection.
func (l *link) relay(from, to net.Conn, passes func(message []byte) bool) {
	buffer := make([]byte, 64<<10)
	for {
		n, err := from.Read(buffer)
		if l.isCut.Load() || err == nil && !passes(buffer[:n]) {
			_, _ = io.Copy(io.Discard, from)
			return
		}
		if err == nil {
			_, err = to.Write(buffer[:n])
		}
		if err != nil {
			from.Close()
			to.Close()
			return
		}
	}
}

func (l *link) passesRequest(message []byte) bool {
	if bytes.Contains(message, []byte("BEGIN ISOLATION LEVEL")) {
		l.writing, l.sent = !bytes.Contains(message, []byte("READ ONLY")), 0
		return true
	}
	l.sent++
	c := l.proxy.armed.Load()
	if c == nil || !l.writing {
		return true
	}
	isDue := bytes.Contains(message, []byte("commit\x00")) || c.point == midway && l.sent > c.skip
	if !isDue || !l.proxy.armed.CompareAndSwap(c, nil) {
		return true
	}
	if c.point == beforeAnswer {
		l.atAnswer.Store(c)
		return true
	}
	l.sever(c)
	return false
}

func (l *link) passesAnswer([]byte) bool {
	c := l.atAnswer.Load()
	if c != nil {
		l.sever(c)
	}
	return c == nil
}

func (l *link) sever(c *cut) {
	l.isCut.Store(true)
	if !c.silent {
		_ = l.node.SetLinger(0) // so that closing sends a reset
		l.node.Close()
	}
	if !c.silent && !c.orphaned {
		l.database.Close()
	}
	l.proxy.made <- struct{}{}
}
