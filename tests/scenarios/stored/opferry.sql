BEGIN TRANSACTION;
CREATE TABLE deliveries (
	number INTEGER NOT NULL, 
	id TEXT NOT NULL, 
	received_at DATETIME NOT NULL, 
	intents JSON NOT NULL, 
	dispatched BOOLEAN NOT NULL, 
	PRIMARY KEY (number), 
	UNIQUE (id)
);
INSERT INTO "deliveries" VALUES(1,'27fb28bf-28e1-4613-aca3-2ef777238aef','2026-12-26 07:45:03.085585','[{"issue": {"repository": "team/ops", "number": 1}, "sender": "triager", "at": "2026-12-26T07:45:03Z", "kind": "start", "label": "compat:at::sin", "issue_open": true}]',1);
INSERT INTO "deliveries" VALUES(2,'931e9a2d-9585-4ef0-b538-8afb5859ec49','2026-12-26 07:45:05.817677','[{"issue": {"repository": "team/ops", "number": 2}, "sender": "triager", "at": "2026-12-26T07:45:05Z", "kind": "start", "label": "compat:at::cos", "issue_open": true}]',1);
INSERT INTO "deliveries" VALUES(3,'8cfbca35-da32-4b21-ae54-933dae197a5d','2026-12-26 07:45:06.329017','[{"issue": {"repository": "team/ops", "number": 3}, "sender": "triager", "at": "2026-12-26T07:45:06Z", "kind": "start", "label": "compat:at::tan", "issue_open": true}]',1);
CREATE TABLE failures (
	"check" TEXT NOT NULL, 
	job TEXT NOT NULL, 
	read_at DOUBLE NOT NULL, 
	record JSON NOT NULL, 
	PRIMARY KEY ("check")
);
CREATE TABLE feeds (
	repository TEXT NOT NULL, 
	record JSON NOT NULL, 
	PRIMARY KEY (repository)
);
CREATE TABLE jobs (
	number INTEGER NOT NULL, 
	id TEXT NOT NULL, 
	issue TEXT NOT NULL, 
	claim TEXT, 
	record JSON NOT NULL, 
	PRIMARY KEY (number), 
	UNIQUE (id), 
	UNIQUE (claim)
);
INSERT INTO "jobs" VALUES(1,'e6306cce9eba0929','team/ops#1','at::sin','{"id": "e6306cce9eba0929", "kind": "compat", "issue": {"repository": "team/ops", "number": 1}, "label": "compat:at::sin", "api": "at::sin", "requested_by": "triager", "created_at": "2026-12-26T07:45:04.107842Z", "state": "awaiting-approval", "since": "2026-12-26T07:45:05.774335Z", "progress": null, "reason": null, "rival": null, "report": {"name": "at::sin", "status": "verified", "evidence": {"signatures": "passed", "libtorch": "passed", "fresh_seeds": "passed", "clang_format": "passed", "cpplint": "passed", "paddle_gtest": "passed", "pcat_test": "passed", "document": "passed", "paddle_build": "not-run", "ctest": "not-run", "result_cmp": "not-run"}, "change": "add", "author": null, "adaptations": [], "signatures": [], "cases": {"opinfo": 12, "fresh": 34}, "seed": null, "before": [], "after": [], "kernel_faults": [], "needs": [], "reason": null, "suggestions": null, "document": "# at::sin\n\n## \u517c\u5bb9\u6027\u7edf\u8ba1\n"}, "needed": [], "claimed": [], "waits_for": [], "swept_with": null, "by_command": false, "errand": null, "environment": {"paddle": "3.3.1", "paddle_commit": "c0ffeec0ffeec0ffeec0ffeec0ffeec0ffee", "torch": "2.13.0", "compiler": "g++ 12", "device": "cpu", "depth": "overlay"}, "base_commits": {"paddle": null, "pcat": null}, "code": {"paddle": "90c63c7ae8881f86", "pcat": "fa2f5623063a9c4e"}, "approved_by": null, "pulls": {}}');
INSERT INTO "jobs" VALUES(2,'51c710294ce07dd6','team/ops#2','at::cos','{"id": "51c710294ce07dd6", "kind": "compat", "issue": {"repository": "team/ops", "number": 2}, "label": "compat:at::cos", "api": "at::cos", "requested_by": "triager", "created_at": "2026-12-26T07:45:05.894178Z", "state": "running", "since": "2026-12-26T07:45:06.043642Z", "progress": "Comparing with libtorch", "reason": null, "rival": null, "report": null, "needed": [], "claimed": [], "waits_for": [], "swept_with": null, "by_command": false, "errand": null, "environment": null, "base_commits": {}, "code": {}, "approved_by": null, "pulls": {}}');
INSERT INTO "jobs" VALUES(3,'08147f297f01d237','team/ops#3','at::tan','{"id": "08147f297f01d237", "kind": "compat", "issue": {"repository": "team/ops", "number": 3}, "label": "compat:at::tan", "api": "at::tan", "requested_by": "triager", "created_at": "2026-12-26T07:45:06.403972Z", "state": "queued", "since": "2026-12-26T07:45:06.403972Z", "progress": null, "reason": null, "rival": null, "report": null, "needed": [], "claimed": [], "waits_for": [], "swept_with": null, "by_command": false, "errand": null, "environment": null, "base_commits": {}, "code": {}, "approved_by": null, "pulls": {}}');
CREATE TABLE schema_version (
	version INTEGER
);
INSERT INTO "schema_version" VALUES(5);
CREATE TABLE sweeps (
	repository TEXT NOT NULL, 
	record JSON NOT NULL, 
	PRIMARY KEY (repository)
);
CREATE TABLE watches (
	pull TEXT NOT NULL, 
	head TEXT, 
	api TEXT, 
	due DOUBLE, 
	pace DOUBLE NOT NULL, 
	record JSON NOT NULL, 
	PRIMARY KEY (pull)
);
CREATE INDEX ix_deliveries_dispatched ON deliveries (dispatched);
CREATE INDEX ix_jobs_issue ON jobs (issue);
CREATE INDEX ix_watches_due ON watches (due);
CREATE INDEX ix_watches_api ON watches (api);
CREATE INDEX ix_watches_head ON watches (head);
CREATE INDEX ix_failures_read_at ON failures (read_at);
CREATE INDEX ix_failures_job ON failures (job);
COMMIT;
