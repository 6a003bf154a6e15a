package server

import (
	"errors"
	"io"
	"io/fs"
	"net/http"
	"time"
)

// WriteHeader notes the status. Nothing reaches the client before the first write.
func (v *visit) WriteHeader(status int) {
	v.status = status
	if status == http.StatusTooManyRequests && v.Header().Get("Retry-After") == "" {
		v.Header().Set("Retry-After", "1")
	}
	v.ResponseWriter.WriteHeader(status)
}

// Write spools the answer of a request that holds a place, so that the place is not held while the client reads.
func (v *visit) Write(data []byte) (int, error) {
	if !v.answering && v.room.holdsAny() {
		if v.room.capacity.disk.isWritable {
			v.answer = v.newSpool(v.caller.Tenant, v.controller().SetWriteDeadline)
		} else {
			v.allowTimeToRead()
		}
	}
	v.answering = true
	if v.answer != nil && v.answerErr == nil {
		v.answerErr = v.spoolAnswer(data) // an error is dealt with in sendAnswer
	}
	if v.answer == nil {
		return v.ResponseWriter.Write(data)
	}
	return len(data), nil
}

// spoolAnswer adds data to the answer's spool. If the temporary folder is full or gone, it sends what was
// spooled before and sets v.answer to nil, so that data and the rest of the answer go straight to the client.
func (v *visit) spoolAnswer(data []byte) error {
	_, err := v.answer.Write(data)
	wasDropped := errors.Is(err, fs.ErrClosed)
	if err == nil || wasDropped {
		return err
	}
	v.failure = err
	if err := v.sendSpooled(); err != nil {
		return err
	}
	v.answer.close()
	v.answer = nil
	return nil
}

// FlushError is called by an [http.ResponseController]. A spooled answer is sent only once it is whole.
func (v *visit) FlushError() error {
	if v.room.holdsAny() {
		return nil
	}
	return v.controller().Flush()
}

// Unwrap lets an [http.ResponseController] through.
func (v *visit) Unwrap() http.ResponseWriter { return v.ResponseWriter }

func (v *visit) controller() *http.ResponseController {
	return http.NewResponseController(v.ResponseWriter)
}

// sendAnswer gives back the request's places, and then sends what was spooled.
func (v *visit) sendAnswer() {
	v.room.leave()
	if v.answer == nil {
		return
	}
	if v.answerErr != nil {
		v.failure = v.answerErr
		panic(http.ErrAbortHandler) // the work may be done, so no status would be true
	}
	if err := v.sendSpooled(); err != nil {
		panic(http.ErrAbortHandler) // half an answer must not pass for all of it
	}
}

func (v *visit) sendSpooled() error {
	v.allowTimeToRead()
	_, err := io.Copy(writerOnly{v.ResponseWriter}, v.answer.reader())
	return err
}

// A writerOnly hides a response's ReadFrom, which would flush early and so send even a short answer without its length.
type writerOnly struct{ io.Writer }

func (v *visit) allowTimeToRead() {
	deadline := time.Now().Add(v.room.capacity.transferTime)
	_ = v.controller().SetWriteDeadline(deadline) // if the connection has gone, the write fails too
}

// newSpool returns a spool whose transfer is interrupted through setDeadline.
func (v *visit) newSpool(tenant string, setDeadline func(time.Time) error) *spool {
	interrupt := func() { _ = setDeadline(time.Now()) } // it fails only if the connection has gone
	return &spool{disk: v.room.capacity.disk, tenant: tenant, interrupt: interrupt}
}

// release frees all that the request still holds.
func (v *visit) release() {
	v.room.leave()
	if v.answer != nil {
		v.answer.close()
	}
}
