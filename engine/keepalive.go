package engine

import "github.com/pooltop/pooltop/engine/watch"

// hasSurplus reports whether an idle worker may be retired.
func (p *Pool) hasSurplus() bool { return p.config.CoreTimeout || p.workers.Len() > p.config.Core }

func (p *Pool) startKeepAlive(w *worker) {
	if p.hasSurplus() {
		w.expires = watch.Known(p.rt.Clock().After(&w.keepAlive, p.config.KeepAlive))
	} else {
		p.stopKeepAlive(w)
	}
}

func (p *Pool) stopKeepAlive(w *worker) {
	if w.expires.Known {
		w.expires.Known = false
		p.rt.Clock().Stop(&w.keepAlive)
	}
}

// Ring ends the worker's keep-alive. No particular worker is a core worker: any worker that idles for that long is
// retired, as long as the pool has a surplus.
func (w *worker) Ring() {
	p := w.pool
	p.mu.Lock()
	defer p.mu.Unlock()
	if w.expires.Known && w.expires.Value <= p.rt.Clock().Now() && p.hasSurplus() {
		p.retire(w)
	}
}
