BEGIN TRANSACTION;
CREATE TABLE application_versions (
    version_id TEXT NOT NULL PRIMARY KEY,
    version_name TEXT NOT NULL UNIQUE,
    version_timestamp INTEGER NOT NULL DEFAULT (strftime('%s','now') * 1000),
    created_at INTEGER NOT NULL DEFAULT (strftime('%s','now') * 1000)
, "application_name" TEXT DEFAULT NULL);
INSERT INTO "application_versions" VALUES('8e0c8019-a8dd-47ed-a0d0-e372c47c75a6','1',1798271102000,1798271102000,'opferry');
CREATE TABLE dbos_migrations (version INTEGER NOT NULL PRIMARY KEY);
INSERT INTO "dbos_migrations" VALUES(142);
CREATE TABLE "durable_object_state" (
    "application_name" TEXT NOT NULL,
    "object_name" TEXT NOT NULL,
    "object_id" TEXT NOT NULL,
    "key" TEXT NOT NULL,
    "value" TEXT NOT NULL,
    "serialization" TEXT,
    "updated_at" INTEGER NOT NULL DEFAULT (strftime('%s','now') * 1000),
    PRIMARY KEY ("application_name", "object_name", "object_id", "key")
);
CREATE TABLE "external_objects" (
    "object_key" TEXT NOT NULL,
    "store_id" TEXT NOT NULL,
    "workflow_uuid" TEXT NOT NULL,
    "created_at" INTEGER NOT NULL,
    PRIMARY KEY ("store_id", "object_key")
);
CREATE TABLE notifications (
    message_uuid TEXT NOT NULL DEFAULT (hex(randomblob(16))) PRIMARY KEY,
    destination_uuid TEXT NOT NULL,
    topic TEXT,
    message TEXT NOT NULL,
    created_at_epoch_ms INTEGER NOT NULL DEFAULT (strftime('%s','now') * 1000), "serialization" TEXT DEFAULT NULL, "consumed" BOOLEAN NOT NULL DEFAULT FALSE, consumed_by_function_id INTEGER,
    FOREIGN KEY (destination_uuid) REFERENCES workflow_status(workflow_uuid) 
        ON UPDATE CASCADE ON DELETE CASCADE
);
CREATE TABLE "operation_outputs" (
    workflow_uuid TEXT NOT NULL,
    function_id INTEGER NOT NULL,
    function_name TEXT NOT NULL DEFAULT '',
    output TEXT,
    error TEXT,
    child_workflow_id TEXT,
    started_at_epoch_ms INTEGER,
    completed_at_epoch_ms INTEGER,
    serialization TEXT,
    application_name TEXT DEFAULT NULL,
    retention_timestamp INTEGER NOT NULL DEFAULT (strftime('%s','now') * 1000),
    PRIMARY KEY (workflow_uuid, function_id)
);
INSERT INTO "operation_outputs" VALUES('delivery-27fb28bf-28e1-4613-aca3-2ef777238aef-0',1,'observe','{"value":null}',NULL,NULL,1798271104050,1798271104065,'portable_json','opferry',1798271104000);
INSERT INTO "operation_outputs" VALUES('delivery-27fb28bf-28e1-4613-aca3-2ef777238aef-0',2,'read-issue','{"value":{"open":true,"labels":["compat:at::sin"]}}',NULL,NULL,1798271104079,1798271104082,'portable_json','opferry',1798271104000);
INSERT INTO "operation_outputs" VALUES('delivery-27fb28bf-28e1-4613-aca3-2ef777238aef-0',3,'read-role','{"value":5}',NULL,NULL,1798271104092,1798271104095,'portable_json','opferry',1798271104000);
INSERT INTO "operation_outputs" VALUES('delivery-27fb28bf-28e1-4613-aca3-2ef777238aef-0',4,'admit','{"value":{"id":"e6306cce9eba0929","kind":"compat","issue":{"repository":"team/ops","number":1},"label":"compat:at::sin","api":"at::sin","requested_by":"triager","created_at":"2026-12-26T07:45:04.107842Z","state":"queued","since":"2026-12-26T07:45:04.107842Z","progress":null,"reason":null,"rival":null,"report":null,"needed":[],"claimed":[],"waits_for":[],"swept_with":null,"by_command":false,"errand":null,"environment":null,"base_commits":{},"code":{},"approved_by":null,"pulls":{}}}',NULL,NULL,1798271104104,1798271104120,'portable_json','opferry',1798271104000);
INSERT INTO "operation_outputs" VALUES('delivery-27fb28bf-28e1-4613-aca3-2ef777238aef-0',5,'compat-job',NULL,NULL,'e6306cce9eba0929',1798271104124,1798271104134,NULL,'opferry',1798271104000);
INSERT INTO "operation_outputs" VALUES('e6306cce9eba0929',1,'record','{"value":{"id":"e6306cce9eba0929","kind":"compat","issue":{"repository":"team/ops","number":1},"label":"compat:at::sin","api":"at::sin","requested_by":"triager","created_at":"2026-12-26T07:45:04.107842Z","state":"queued","since":"2026-12-26T07:45:04.107842Z","progress":null,"reason":null,"rival":null,"report":null,"needed":[],"claimed":[],"waits_for":[],"swept_with":null,"by_command":false,"errand":null,"environment":null,"base_commits":{},"code":{},"approved_by":null,"pulls":{}}}',NULL,NULL,1798271104156,1798271104168,'portable_json','opferry',1798271104000);
INSERT INTO "operation_outputs" VALUES('e6306cce9eba0929',2,'write-comment','{"value":null}',NULL,NULL,1798271104176,1798271104306,'portable_json','opferry',1798271104000);
INSERT INTO "operation_outputs" VALUES('e6306cce9eba0929',3,'find-rival','{"value":null}',NULL,NULL,1798271104316,1798271104324,'portable_json','opferry',1798271104000);
INSERT INTO "operation_outputs" VALUES('e6306cce9eba0929',4,'run-locally',NULL,NULL,'e6306cce9eba0929-run',1798271104331,1798271104338,NULL,'opferry',1798271104000);
INSERT INTO "operation_outputs" VALUES('e6306cce9eba0929-run',1,'record','{"value":{"id":"e6306cce9eba0929","kind":"compat","issue":{"repository":"team/ops","number":1},"label":"compat:at::sin","api":"at::sin","requested_by":"triager","created_at":"2026-12-26T07:45:04.107842Z","state":"running","since":"2026-12-26T07:45:04.402648Z","progress":null,"reason":null,"rival":null,"report":null,"needed":[],"claimed":[],"waits_for":[],"swept_with":null,"by_command":false,"errand":null,"environment":null,"base_commits":{},"code":{},"approved_by":null,"pulls":{}}}',NULL,NULL,1798271104396,1798271104408,'portable_json','opferry',1798271104000);
INSERT INTO "operation_outputs" VALUES('e6306cce9eba0929-run',2,'write-comment','{"value":null}',NULL,NULL,1798271104411,1798271104416,'portable_json','opferry',1798271104000);
INSERT INTO "operation_outputs" VALUES('e6306cce9eba0929-run',3,'run','{"value":{"protocol":1,"kind":"compat","job_id":"e6306cce9eba0929","ops":[{"name":"at::sin","status":"verified","evidence":{"signatures":"passed","libtorch":"passed","fresh_seeds":"passed","clang_format":"passed","cpplint":"passed","paddle_gtest":"passed","pcat_test":"passed","document":"passed","paddle_build":"not-run","ctest":"not-run","result_cmp":"not-run"},"change":"add","author":null,"adaptations":[],"signatures":[],"cases":{"opinfo":12,"fresh":34},"seed":null,"before":[],"after":[],"kernel_faults":[],"needs":[],"reason":null,"suggestions":null,"document":"# at::sin\n\n## 兼容性统计\n"}],"environment":{"paddle":"3.3.1","paddle_commit":"c0ffeec0ffeec0ffeec0ffeec0ffeec0ffee","torch":"2.13.0","compiler":"g++ 12","device":"cpu","depth":"overlay"},"paddle":{"diff":"diff --git a/paddle/phi/api/include/compat/ATen/Functions.h b/paddle/phi/api/include/compat/ATen/Functions.h\nindex 6f70f09..e182532 100644\n--- a/paddle/phi/api/include/compat/ATen/Functions.h\n+++ b/paddle/phi/api/include/compat/ATen/Functions.h\n@@ -1 +1,2 @@\n #pragma once\n+#include <ATen/ops/sin.h>\ndiff --git a/paddle/phi/api/include/compat/ATen/ops/sin.h b/paddle/phi/api/include/compat/ATen/ops/sin.h\nnew file mode 100644\nindex 0000000..c09e0da\n--- /dev/null\n+++ b/paddle/phi/api/include/compat/ATen/ops/sin.h\n@@ -0,0 +1 @@\n+// at::sin, version 1\n","base_commit":null,"originals":{"paddle/phi/api/include/compat/ATen/Functions.h":"#pragma once\n"}},"pcat":{"diff":"diff --git a/doc/ATen/ops/sin.md b/doc/ATen/ops/sin.md\nnew file mode 100644\nindex 0000000..6f0e0d3\n--- /dev/null\n+++ b/doc/ATen/ops/sin.md\n@@ -0,0 +1 @@\n+# The document\ndiff --git a/test/ATen/ops/SinTest.cpp b/test/ATen/ops/SinTest.cpp\nnew file mode 100644\nindex 0000000..31a8cfb\n--- /dev/null\n+++ b/test/ATen/ops/SinTest.cpp\n@@ -0,0 +1 @@\n+// the test\n","base_commit":null,"originals":{}},"error":null}}',NULL,NULL,1798271104423,1798271105244,'portable_json','opferry',1798271105000);
INSERT INTO "operation_outputs" VALUES('e6306cce9eba0929',5,'DBOS.getResult','{"protocol":1,"kind":"compat","job_id":"e6306cce9eba0929","ops":[{"name":"at::sin","status":"verified","evidence":{"signatures":"passed","libtorch":"passed","fresh_seeds":"passed","clang_format":"passed","cpplint":"passed","paddle_gtest":"passed","pcat_test":"passed","document":"passed","paddle_build":"not-run","ctest":"not-run","result_cmp":"not-run"},"change":"add","author":null,"adaptations":[],"signatures":[],"cases":{"opinfo":12,"fresh":34},"seed":null,"before":[],"after":[],"kernel_faults":[],"needs":[],"reason":null,"suggestions":null,"document":"# at::sin\n\n## 兼容性统计\n"}],"environment":{"paddle":"3.3.1","paddle_commit":"c0ffeec0ffeec0ffeec0ffeec0ffeec0ffee","torch":"2.13.0","compiler":"g++ 12","device":"cpu","depth":"overlay"},"paddle":{"diff":"diff --git a/paddle/phi/api/include/compat/ATen/Functions.h b/paddle/phi/api/include/compat/ATen/Functions.h\nindex 6f70f09..e182532 100644\n--- a/paddle/phi/api/include/compat/ATen/Functions.h\n+++ b/paddle/phi/api/include/compat/ATen/Functions.h\n@@ -1 +1,2 @@\n #pragma once\n+#include <ATen/ops/sin.h>\ndiff --git a/paddle/phi/api/include/compat/ATen/ops/sin.h b/paddle/phi/api/include/compat/ATen/ops/sin.h\nnew file mode 100644\nindex 0000000..c09e0da\n--- /dev/null\n+++ b/paddle/phi/api/include/compat/ATen/ops/sin.h\n@@ -0,0 +1 @@\n+// at::sin, version 1\n","base_commit":null,"originals":{"paddle/phi/api/include/compat/ATen/Functions.h":"#pragma once\n"}},"pcat":{"diff":"diff --git a/doc/ATen/ops/sin.md b/doc/ATen/ops/sin.md\nnew file mode 100644\nindex 0000000..6f0e0d3\n--- /dev/null\n+++ b/doc/ATen/ops/sin.md\n@@ -0,0 +1 @@\n+# The document\ndiff --git a/test/ATen/ops/SinTest.cpp b/test/ATen/ops/SinTest.cpp\nnew file mode 100644\nindex 0000000..31a8cfb\n--- /dev/null\n+++ b/test/ATen/ops/SinTest.cpp\n@@ -0,0 +1 @@\n+// the test\n","base_commit":null,"originals":{}},"error":null}',NULL,'e6306cce9eba0929-run',1798271104348,1798271105389,'portable_json','opferry',1798271105000);
INSERT INTO "operation_outputs" VALUES('e6306cce9eba0929',6,'record','{"value":{"id":"e6306cce9eba0929","kind":"compat","issue":{"repository":"team/ops","number":1},"label":"compat:at::sin","api":"at::sin","requested_by":"triager","created_at":"2026-12-26T07:45:04.107842Z","state":"running","since":"2026-12-26T07:45:04.402648Z","progress":"Checking the patches","reason":null,"rival":null,"report":{"name":"at::sin","status":"verified","evidence":{"signatures":"passed","libtorch":"passed","fresh_seeds":"passed","clang_format":"passed","cpplint":"passed","paddle_gtest":"passed","pcat_test":"passed","document":"passed","paddle_build":"not-run","ctest":"not-run","result_cmp":"not-run"},"change":"add","author":null,"adaptations":[],"signatures":[],"cases":{"opinfo":12,"fresh":34},"seed":null,"before":[],"after":[],"kernel_faults":[],"needs":[],"reason":null,"suggestions":null,"document":"# at::sin\n\n## 兼容性统计\n"},"needed":[],"claimed":[],"waits_for":[],"swept_with":null,"by_command":false,"errand":null,"environment":{"paddle":"3.3.1","paddle_commit":"c0ffeec0ffeec0ffeec0ffeec0ffeec0ffee","torch":"2.13.0","compiler":"g++ 12","device":"cpu","depth":"overlay"},"base_commits":{"paddle":null,"pcat":null},"code":{"paddle":"90c63c7ae8881f86","pcat":"fa2f5623063a9c4e"},"approved_by":null,"pulls":{}}}',NULL,NULL,1798271105393,1798271105398,'portable_json','opferry',1798271105000);
INSERT INTO "operation_outputs" VALUES('e6306cce9eba0929',7,'check-patch','{"value":null}',NULL,NULL,1798271105404,1798271105588,'portable_json','opferry',1798271105000);
INSERT INTO "operation_outputs" VALUES('e6306cce9eba0929',8,'check-patch','{"value":null}',NULL,NULL,1798271105590,1798271105745,'portable_json','opferry',1798271105000);
INSERT INTO "operation_outputs" VALUES('e6306cce9eba0929',9,'approval-timeout','{"value":31536000.0}',NULL,NULL,1798271105756,1798271105760,'portable_json','opferry',1798271105000);
INSERT INTO "operation_outputs" VALUES('e6306cce9eba0929',10,'record','{"value":{"id":"e6306cce9eba0929","kind":"compat","issue":{"repository":"team/ops","number":1},"label":"compat:at::sin","api":"at::sin","requested_by":"triager","created_at":"2026-12-26T07:45:04.107842Z","state":"awaiting-approval","since":"2026-12-26T07:45:05.774335Z","progress":null,"reason":null,"rival":null,"report":{"name":"at::sin","status":"verified","evidence":{"signatures":"passed","libtorch":"passed","fresh_seeds":"passed","clang_format":"passed","cpplint":"passed","paddle_gtest":"passed","pcat_test":"passed","document":"passed","paddle_build":"not-run","ctest":"not-run","result_cmp":"not-run"},"change":"add","author":null,"adaptations":[],"signatures":[],"cases":{"opinfo":12,"fresh":34},"seed":null,"before":[],"after":[],"kernel_faults":[],"needs":[],"reason":null,"suggestions":null,"document":"# at::sin\n\n## 兼容性统计\n"},"needed":[],"claimed":[],"waits_for":[],"swept_with":null,"by_command":false,"errand":null,"environment":{"paddle":"3.3.1","paddle_commit":"c0ffeec0ffeec0ffeec0ffeec0ffeec0ffee","torch":"2.13.0","compiler":"g++ 12","device":"cpu","depth":"overlay"},"base_commits":{"paddle":null,"pcat":null},"code":{"paddle":"90c63c7ae8881f86","pcat":"fa2f5623063a9c4e"},"approved_by":null,"pulls":{}}}',NULL,NULL,1798271105772,1798271105780,'portable_json','opferry',1798271105000);
INSERT INTO "operation_outputs" VALUES('e6306cce9eba0929',11,'write-comment','{"value":null}',NULL,NULL,1798271105784,1798271105789,'portable_json','opferry',1798271105000);
INSERT INTO "operation_outputs" VALUES('e6306cce9eba0929',13,'DBOS.sleep','4102444800.0',NULL,NULL,1798271105805,1798271105806,'portable_json','opferry',1798271105000);
INSERT INTO "operation_outputs" VALUES('delivery-931e9a2d-9585-4ef0-b538-8afb5859ec49-0',1,'observe','{"value":null}',NULL,NULL,1798271105861,1798271105866,'portable_json','opferry',1798271105000);
INSERT INTO "operation_outputs" VALUES('delivery-931e9a2d-9585-4ef0-b538-8afb5859ec49-0',2,'read-issue','{"value":{"open":true,"labels":["compat:at::cos"]}}',NULL,NULL,1798271105875,1798271105878,'portable_json','opferry',1798271105000);
INSERT INTO "operation_outputs" VALUES('delivery-931e9a2d-9585-4ef0-b538-8afb5859ec49-0',3,'read-role','{"value":5}',NULL,NULL,1798271105884,1798271105887,'portable_json','opferry',1798271105000);
INSERT INTO "operation_outputs" VALUES('delivery-931e9a2d-9585-4ef0-b538-8afb5859ec49-0',4,'admit','{"value":{"id":"51c710294ce07dd6","kind":"compat","issue":{"repository":"team/ops","number":2},"label":"compat:at::cos","api":"at::cos","requested_by":"triager","created_at":"2026-12-26T07:45:05.894178Z","state":"queued","since":"2026-12-26T07:45:05.894178Z","progress":null,"reason":null,"rival":null,"report":null,"needed":[],"claimed":[],"waits_for":[],"swept_with":null,"by_command":false,"errand":null,"environment":null,"base_commits":{},"code":{},"approved_by":null,"pulls":{}}}',NULL,NULL,1798271105892,1798271105907,'portable_json','opferry',1798271105000);
INSERT INTO "operation_outputs" VALUES('delivery-931e9a2d-9585-4ef0-b538-8afb5859ec49-0',5,'compat-job',NULL,NULL,'51c710294ce07dd6',1798271105912,1798271105920,NULL,'opferry',1798271105000);
INSERT INTO "operation_outputs" VALUES('51c710294ce07dd6',1,'record','{"value":{"id":"51c710294ce07dd6","kind":"compat","issue":{"repository":"team/ops","number":2},"label":"compat:at::cos","api":"at::cos","requested_by":"triager","created_at":"2026-12-26T07:45:05.894178Z","state":"queued","since":"2026-12-26T07:45:05.894178Z","progress":null,"reason":null,"rival":null,"report":null,"needed":[],"claimed":[],"waits_for":[],"swept_with":null,"by_command":false,"errand":null,"environment":null,"base_commits":{},"code":{},"approved_by":null,"pulls":{}}}',NULL,NULL,1798271105931,1798271105955,'portable_json','opferry',1798271105000);
INSERT INTO "operation_outputs" VALUES('51c710294ce07dd6',2,'write-comment','{"value":null}',NULL,NULL,1798271105963,1798271105982,'portable_json','opferry',1798271105000);
INSERT INTO "operation_outputs" VALUES('51c710294ce07dd6',3,'find-rival','{"value":null}',NULL,NULL,1798271105990,1798271105996,'portable_json','opferry',1798271105000);
INSERT INTO "operation_outputs" VALUES('51c710294ce07dd6',4,'run-locally',NULL,NULL,'51c710294ce07dd6-run',1798271106000,1798271106008,NULL,'opferry',1798271106000);
INSERT INTO "operation_outputs" VALUES('51c710294ce07dd6-run',1,'record','{"value":{"id":"51c710294ce07dd6","kind":"compat","issue":{"repository":"team/ops","number":2},"label":"compat:at::cos","api":"at::cos","requested_by":"triager","created_at":"2026-12-26T07:45:05.894178Z","state":"running","since":"2026-12-26T07:45:06.043642Z","progress":null,"reason":null,"rival":null,"report":null,"needed":[],"claimed":[],"waits_for":[],"swept_with":null,"by_command":false,"errand":null,"environment":null,"base_commits":{},"code":{},"approved_by":null,"pulls":{}}}',NULL,NULL,1798271106041,1798271106051,'portable_json','opferry',1798271106000);
INSERT INTO "operation_outputs" VALUES('51c710294ce07dd6-run',2,'write-comment','{"value":null}',NULL,NULL,1798271106064,1798271106068,'portable_json','opferry',1798271106000);
INSERT INTO "operation_outputs" VALUES('delivery-8cfbca35-da32-4b21-ae54-933dae197a5d-0',1,'observe','{"value":null}',NULL,NULL,1798271106370,1798271106377,'portable_json','opferry',1798271106000);
INSERT INTO "operation_outputs" VALUES('delivery-8cfbca35-da32-4b21-ae54-933dae197a5d-0',2,'read-issue','{"value":{"open":true,"labels":["compat:at::tan"]}}',NULL,NULL,1798271106379,1798271106382,'portable_json','opferry',1798271106000);
INSERT INTO "operation_outputs" VALUES('delivery-8cfbca35-da32-4b21-ae54-933dae197a5d-0',3,'read-role','{"value":5}',NULL,NULL,1798271106388,1798271106392,'portable_json','opferry',1798271106000);
INSERT INTO "operation_outputs" VALUES('delivery-8cfbca35-da32-4b21-ae54-933dae197a5d-0',4,'admit','{"value":{"id":"08147f297f01d237","kind":"compat","issue":{"repository":"team/ops","number":3},"label":"compat:at::tan","api":"at::tan","requested_by":"triager","created_at":"2026-12-26T07:45:06.403972Z","state":"queued","since":"2026-12-26T07:45:06.403972Z","progress":null,"reason":null,"rival":null,"report":null,"needed":[],"claimed":[],"waits_for":[],"swept_with":null,"by_command":false,"errand":null,"environment":null,"base_commits":{},"code":{},"approved_by":null,"pulls":{}}}',NULL,NULL,1798271106400,1798271106416,'portable_json','opferry',1798271106000);
INSERT INTO "operation_outputs" VALUES('delivery-8cfbca35-da32-4b21-ae54-933dae197a5d-0',5,'compat-job',NULL,NULL,'08147f297f01d237',1798271106424,1798271106427,NULL,'opferry',1798271106000);
INSERT INTO "operation_outputs" VALUES('08147f297f01d237',1,'record','{"value":{"id":"08147f297f01d237","kind":"compat","issue":{"repository":"team/ops","number":3},"label":"compat:at::tan","api":"at::tan","requested_by":"triager","created_at":"2026-12-26T07:45:06.403972Z","state":"queued","since":"2026-12-26T07:45:06.403972Z","progress":null,"reason":null,"rival":null,"report":null,"needed":[],"claimed":[],"waits_for":[],"swept_with":null,"by_command":false,"errand":null,"environment":null,"base_commits":{},"code":{},"approved_by":null,"pulls":{}}}',NULL,NULL,1798271106440,1798271106452,'portable_json','opferry',1798271106000);
INSERT INTO "operation_outputs" VALUES('08147f297f01d237',2,'write-comment','{"value":null}',NULL,NULL,1798271106464,1798271106469,'portable_json','opferry',1798271106000);
INSERT INTO "operation_outputs" VALUES('08147f297f01d237',3,'find-rival','{"value":null}',NULL,NULL,1798271106476,1798271106478,'portable_json','opferry',1798271106000);
INSERT INTO "operation_outputs" VALUES('08147f297f01d237',4,'run-locally',NULL,NULL,'08147f297f01d237-run',1798271106484,1798271106487,NULL,'opferry',1798271106000);
CREATE TABLE queues (
    queue_id TEXT PRIMARY KEY DEFAULT (hex(randomblob(16))),
    name TEXT NOT NULL UNIQUE,
    concurrency INTEGER,
    worker_concurrency INTEGER,
    rate_limit_max INTEGER,
    rate_limit_period_sec REAL,
    priority_enabled BOOLEAN NOT NULL DEFAULT FALSE,
    partition_queue BOOLEAN NOT NULL DEFAULT FALSE,
    polling_interval_sec REAL NOT NULL DEFAULT 1.0,
    created_at INTEGER NOT NULL DEFAULT (strftime('%s','now') * 1000),
    updated_at INTEGER NOT NULL DEFAULT (strftime('%s','now') * 1000)
, "application_name" TEXT DEFAULT NULL, "partition_concurrency" INTEGER DEFAULT NULL, "partition_worker_concurrency" INTEGER DEFAULT NULL, "partition_rate_limit_max" INTEGER DEFAULT NULL, "partition_rate_limit_period_sec" REAL DEFAULT NULL);
INSERT INTO "queues" VALUES('795C9EA18ED71D7DFE2BCC9858080AAE','intents',NULL,NULL,NULL,NULL,1,1,0.25,1798271102000,1798271102981,'opferry',1,NULL,NULL,NULL);
INSERT INTO "queues" VALUES('6BA67EB3899E2134AC6ADF4F2DD38864','local-runner',NULL,1,NULL,NULL,1,0,0.25,1798271103000,1798271103000,'opferry',NULL,NULL,NULL,NULL);
INSERT INTO "queues" VALUES('CF6E5392F9637983AC132BC529D66106','sweeps',NULL,1,NULL,NULL,1,0,0.5,1798271103000,1798271103010,'opferry',NULL,NULL,NULL,NULL);
INSERT INTO "queues" VALUES('674AAACF0B2E340E724588C0CC170618','poll',NULL,1,NULL,NULL,1,0,0.5,1798271103000,1798271103029,'opferry',NULL,NULL,NULL,NULL);
CREATE TABLE streams (
    workflow_uuid TEXT NOT NULL,
    key TEXT NOT NULL,
    value TEXT NOT NULL,
    "offset" INTEGER NOT NULL, function_id INTEGER NOT NULL DEFAULT 0, "serialization" TEXT DEFAULT NULL,
    PRIMARY KEY (workflow_uuid, key, "offset"),
    FOREIGN KEY (workflow_uuid) REFERENCES workflow_status(workflow_uuid) 
        ON UPDATE CASCADE ON DELETE CASCADE
);
CREATE TABLE workflow_events (
    workflow_uuid TEXT NOT NULL,
    key TEXT NOT NULL,
    value TEXT NOT NULL, "serialization" TEXT DEFAULT NULL,
    PRIMARY KEY (workflow_uuid, key),
    FOREIGN KEY (workflow_uuid) REFERENCES workflow_status(workflow_uuid) 
        ON UPDATE CASCADE ON DELETE CASCADE
);
CREATE TABLE workflow_events_history (
    workflow_uuid TEXT NOT NULL,
    function_id INTEGER NOT NULL,
    key TEXT NOT NULL,
    value TEXT NOT NULL, "serialization" TEXT DEFAULT NULL,
    PRIMARY KEY (workflow_uuid, function_id, key),
    FOREIGN KEY (workflow_uuid) REFERENCES workflow_status(workflow_uuid)
        ON UPDATE CASCADE ON DELETE CASCADE
);
CREATE TABLE workflow_input (
    workflow_uuid TEXT NOT NULL PRIMARY KEY,
    inputs TEXT,
    retention_timestamp INTEGER NOT NULL DEFAULT (strftime('%s','now') * 1000)
);
INSERT INTO "workflow_input" VALUES('delivery-27fb28bf-28e1-4613-aca3-2ef777238aef-0','{"namedArgs":{},"positionalArgs":["delivery-27fb28bf-28e1-4613-aca3-2ef777238aef-0",{"issue":{"repository":"team/ops","number":1},"sender":"triager","at":"2026-12-26T07:45:03Z","kind":"start","label":"compat:at::sin","issue_open":true}]}',1798271103000);
INSERT INTO "workflow_input" VALUES('e6306cce9eba0929','{"namedArgs":{},"positionalArgs":["e6306cce9eba0929"]}',1798271104000);
INSERT INTO "workflow_input" VALUES('e6306cce9eba0929-run','{"namedArgs":{},"positionalArgs":["e6306cce9eba0929"]}',1798271104000);
INSERT INTO "workflow_input" VALUES('delivery-931e9a2d-9585-4ef0-b538-8afb5859ec49-0','{"namedArgs":{},"positionalArgs":["delivery-931e9a2d-9585-4ef0-b538-8afb5859ec49-0",{"issue":{"repository":"team/ops","number":2},"sender":"triager","at":"2026-12-26T07:45:05Z","kind":"start","label":"compat:at::cos","issue_open":true}]}',1798271105000);
INSERT INTO "workflow_input" VALUES('51c710294ce07dd6','{"namedArgs":{},"positionalArgs":["51c710294ce07dd6"]}',1798271105000);
INSERT INTO "workflow_input" VALUES('51c710294ce07dd6-run','{"namedArgs":{},"positionalArgs":["51c710294ce07dd6"]}',1798271106000);
INSERT INTO "workflow_input" VALUES('delivery-8cfbca35-da32-4b21-ae54-933dae197a5d-0','{"namedArgs":{},"positionalArgs":["delivery-8cfbca35-da32-4b21-ae54-933dae197a5d-0",{"issue":{"repository":"team/ops","number":3},"sender":"triager","at":"2026-12-26T07:45:06Z","kind":"start","label":"compat:at::tan","issue_open":true}]}',1798271106000);
INSERT INTO "workflow_input" VALUES('08147f297f01d237','{"namedArgs":{},"positionalArgs":["08147f297f01d237"]}',1798271106000);
INSERT INTO "workflow_input" VALUES('08147f297f01d237-run','{"namedArgs":{},"positionalArgs":["08147f297f01d237"]}',1798271106000);
CREATE TABLE workflow_output (
    workflow_uuid TEXT NOT NULL PRIMARY KEY,
    output TEXT,
    error TEXT,
    retention_timestamp INTEGER NOT NULL DEFAULT (strftime('%s','now') * 1000)
);
INSERT INTO "workflow_output" VALUES('delivery-27fb28bf-28e1-4613-aca3-2ef777238aef-0','null',NULL,1798271104000);
INSERT INTO "workflow_output" VALUES('e6306cce9eba0929-run','{"protocol":1,"kind":"compat","job_id":"e6306cce9eba0929","ops":[{"name":"at::sin","status":"verified","evidence":{"signatures":"passed","libtorch":"passed","fresh_seeds":"passed","clang_format":"passed","cpplint":"passed","paddle_gtest":"passed","pcat_test":"passed","document":"passed","paddle_build":"not-run","ctest":"not-run","result_cmp":"not-run"},"change":"add","author":null,"adaptations":[],"signatures":[],"cases":{"opinfo":12,"fresh":34},"seed":null,"before":[],"after":[],"kernel_faults":[],"needs":[],"reason":null,"suggestions":null,"document":"# at::sin\n\n## 兼容性统计\n"}],"environment":{"paddle":"3.3.1","paddle_commit":"c0ffeec0ffeec0ffeec0ffeec0ffeec0ffee","torch":"2.13.0","compiler":"g++ 12","device":"cpu","depth":"overlay"},"paddle":{"diff":"diff --git a/paddle/phi/api/include/compat/ATen/Functions.h b/paddle/phi/api/include/compat/ATen/Functions.h\nindex 6f70f09..e182532 100644\n--- a/paddle/phi/api/include/compat/ATen/Functions.h\n+++ b/paddle/phi/api/include/compat/ATen/Functions.h\n@@ -1 +1,2 @@\n #pragma once\n+#include <ATen/ops/sin.h>\ndiff --git a/paddle/phi/api/include/compat/ATen/ops/sin.h b/paddle/phi/api/include/compat/ATen/ops/sin.h\nnew file mode 100644\nindex 0000000..c09e0da\n--- /dev/null\n+++ b/paddle/phi/api/include/compat/ATen/ops/sin.h\n@@ -0,0 +1 @@\n+// at::sin, version 1\n","base_commit":null,"originals":{"paddle/phi/api/include/compat/ATen/Functions.h":"#pragma once\n"}},"pcat":{"diff":"diff --git a/doc/ATen/ops/sin.md b/doc/ATen/ops/sin.md\nnew file mode 100644\nindex 0000000..6f0e0d3\n--- /dev/null\n+++ b/doc/ATen/ops/sin.md\n@@ -0,0 +1 @@\n+# The document\ndiff --git a/test/ATen/ops/SinTest.cpp b/test/ATen/ops/SinTest.cpp\nnew file mode 100644\nindex 0000000..31a8cfb\n--- /dev/null\n+++ b/test/ATen/ops/SinTest.cpp\n@@ -0,0 +1 @@\n+// the test\n","base_commit":null,"originals":{}},"error":null}',NULL,1798271105000);
INSERT INTO "workflow_output" VALUES('delivery-931e9a2d-9585-4ef0-b538-8afb5859ec49-0','null',NULL,1798271105000);
INSERT INTO "workflow_output" VALUES('delivery-8cfbca35-da32-4b21-ae54-933dae197a5d-0','null',NULL,1798271106000);
CREATE TABLE workflow_schedules (
    schedule_id TEXT PRIMARY KEY,
    schedule_name TEXT NOT NULL UNIQUE,
    workflow_name TEXT NOT NULL,
    workflow_class_name TEXT,
    schedule TEXT NOT NULL,
    status TEXT NOT NULL DEFAULT 'ACTIVE',
    context TEXT NOT NULL
, "last_fired_at" TEXT DEFAULT NULL, "automatic_backfill" BOOLEAN NOT NULL DEFAULT FALSE, "cron_timezone" TEXT DEFAULT NULL, "queue_name" TEXT DEFAULT NULL, "application_name" TEXT DEFAULT NULL, "object_name" TEXT DEFAULT NULL, "object_id" TEXT DEFAULT NULL, "queue_partition_key" TEXT DEFAULT NULL);
CREATE TABLE workflow_status (
    workflow_uuid TEXT PRIMARY KEY,
    status TEXT,
    name TEXT,
    authenticated_user TEXT,
    assumed_role TEXT,
    authenticated_roles TEXT,
    request TEXT,
    output TEXT,
    error TEXT,
    executor_id TEXT,
    created_at INTEGER NOT NULL DEFAULT (strftime('%s','now') * 1000),
    updated_at INTEGER NOT NULL DEFAULT (strftime('%s','now') * 1000),
    application_version TEXT,
    application_id TEXT,
    class_name TEXT DEFAULT NULL,
    config_name TEXT DEFAULT NULL,
    recovery_attempts INTEGER DEFAULT 0,
    queue_name TEXT,
    workflow_timeout_ms INTEGER,
    workflow_deadline_epoch_ms INTEGER,
    inputs TEXT,
    started_at_epoch_ms INTEGER,
    deduplication_id TEXT,
    priority INTEGER NOT NULL DEFAULT 0
, queue_partition_key TEXT, forked_from TEXT, "owner_xid" TEXT DEFAULT NULL, "parent_workflow_id" TEXT DEFAULT NULL, "serialization" TEXT DEFAULT NULL, "delay_until_epoch_ms" BIGINT DEFAULT NULL, "was_forked_from" BOOLEAN NOT NULL DEFAULT FALSE, "rate_limited" BOOLEAN NOT NULL DEFAULT FALSE, "completed_at" BIGINT, "attributes" TEXT, "schedule_name" TEXT, "debounce_deadline_epoch_ms" BIGINT DEFAULT NULL, "is_debounced" BOOLEAN NOT NULL DEFAULT FALSE, "application_name" TEXT DEFAULT NULL, "creator_xid" TEXT DEFAULT NULL, "suspend_key" TEXT DEFAULT NULL, "archive_pending" BOOLEAN DEFAULT NULL, "result_waiter_ids" TEXT DEFAULT NULL, "object_name" TEXT DEFAULT NULL, "object_id" TEXT DEFAULT NULL);
INSERT INTO "workflow_status" VALUES('delivery-27fb28bf-28e1-4613-aca3-2ef777238aef-0','SUCCESS','act-on-intent',NULL,NULL,NULL,NULL,NULL,NULL,'local',1798271103000,1798271104000,'1','',NULL,NULL,1,'intents',NULL,NULL,NULL,1798271104000,NULL,1,'team/ops#1',NULL,NULL,NULL,'portable_json',NULL,0,0,1798271104000,'null',NULL,NULL,0,'opferry','4ddf5671-a973-4ea4-b5a9-88a231e26d4b',NULL,NULL,NULL,NULL,NULL);
INSERT INTO "workflow_status" VALUES('e6306cce9eba0929','PENDING','compat-job',NULL,NULL,NULL,NULL,NULL,NULL,'local',1798271104000,1798271104000,'1','',NULL,NULL,1,NULL,NULL,NULL,NULL,NULL,NULL,0,NULL,NULL,'c6029433-4972-41db-b5a8-d7d20224aa37','delivery-27fb28bf-28e1-4613-aca3-2ef777238aef-0','portable_json',NULL,0,0,NULL,'null',NULL,NULL,0,'opferry','c6029433-4972-41db-b5a8-d7d20224aa37',NULL,NULL,NULL,NULL,NULL);
INSERT INTO "workflow_status" VALUES('e6306cce9eba0929-run','SUCCESS','run-locally',NULL,NULL,NULL,NULL,NULL,NULL,'local',1798271104000,1798271105000,'1','',NULL,NULL,1,'local-runner',NULL,NULL,NULL,1798271104000,NULL,0,NULL,NULL,NULL,'e6306cce9eba0929','portable_json',NULL,0,0,1798271105000,'null',NULL,NULL,0,'opferry','768f0581-2a47-4ad6-b22f-7faa002951e8',NULL,NULL,NULL,NULL,NULL);
INSERT INTO "workflow_status" VALUES('delivery-931e9a2d-9585-4ef0-b538-8afb5859ec49-0','SUCCESS','act-on-intent',NULL,NULL,NULL,NULL,NULL,NULL,'local',1798271105000,1798271105000,'1','',NULL,NULL,1,'intents',NULL,NULL,NULL,1798271105000,NULL,2,'team/ops#2',NULL,NULL,NULL,'portable_json',NULL,0,0,1798271105000,'null',NULL,NULL,0,'opferry','465a1aaa-e8f5-472d-b139-925c5f421942',NULL,NULL,NULL,NULL,NULL);
INSERT INTO "workflow_status" VALUES('51c710294ce07dd6','PENDING','compat-job',NULL,NULL,NULL,NULL,NULL,NULL,'local',1798271105000,1798271105000,'1','',NULL,NULL,1,NULL,NULL,NULL,NULL,NULL,NULL,0,NULL,NULL,'320f44f6-e307-4989-a3d7-953289dbc3f7','delivery-931e9a2d-9585-4ef0-b538-8afb5859ec49-0','portable_json',NULL,0,0,NULL,'null',NULL,NULL,0,'opferry','320f44f6-e307-4989-a3d7-953289dbc3f7',NULL,NULL,NULL,NULL,NULL);
INSERT INTO "workflow_status" VALUES('51c710294ce07dd6-run','PENDING','run-locally',NULL,NULL,NULL,NULL,NULL,NULL,'local',1798271106000,1798271106000,'1','',NULL,NULL,1,'local-runner',NULL,NULL,NULL,1798271106000,NULL,0,NULL,NULL,'7a326d46-5036-493b-ae2a-373f314d1b2e','51c710294ce07dd6','portable_json',NULL,0,0,NULL,'null',NULL,NULL,0,'opferry','73b6d01b-61b7-4162-be81-729614a06281',NULL,NULL,NULL,NULL,NULL);
INSERT INTO "workflow_status" VALUES('delivery-8cfbca35-da32-4b21-ae54-933dae197a5d-0','SUCCESS','act-on-intent',NULL,NULL,NULL,NULL,NULL,NULL,'local',1798271106000,1798271106000,'1','',NULL,NULL,1,'intents',NULL,NULL,NULL,1798271106000,NULL,3,'team/ops#3',NULL,NULL,NULL,'portable_json',NULL,0,0,1798271106000,'null',NULL,NULL,0,'opferry','feac2743-67db-472c-beb4-f888be7710af',NULL,NULL,NULL,NULL,NULL);
INSERT INTO "workflow_status" VALUES('08147f297f01d237','PENDING','compat-job',NULL,NULL,NULL,NULL,NULL,NULL,'local',1798271106000,1798271106000,'1','',NULL,NULL,1,NULL,NULL,NULL,NULL,NULL,NULL,0,NULL,NULL,'6aff02ce-0158-498f-aae7-83fa069d74f0','delivery-8cfbca35-da32-4b21-ae54-933dae197a5d-0','portable_json',NULL,0,0,NULL,'null',NULL,NULL,0,'opferry','6aff02ce-0158-498f-aae7-83fa069d74f0',NULL,NULL,NULL,NULL,NULL);
INSERT INTO "workflow_status" VALUES('08147f297f01d237-run','ENQUEUED','run-locally',NULL,NULL,NULL,NULL,NULL,NULL,'local',1798271106000,1798271106000,'1','',NULL,NULL,0,'local-runner',NULL,NULL,NULL,NULL,NULL,0,NULL,NULL,NULL,'08147f297f01d237','portable_json',NULL,0,0,NULL,'null',NULL,NULL,0,'opferry','5e2b8c7f-f8c8-4ebe-9054-766777249ea1',NULL,NULL,NULL,NULL,NULL);
CREATE INDEX workflow_status_created_at_index ON workflow_status (created_at);
CREATE INDEX idx_workflow_topic ON notifications (destination_uuid, topic);
CREATE INDEX "idx_workflow_status_delayed" ON "workflow_status" ("delay_until_epoch_ms") WHERE status = 'DELAYED';
CREATE INDEX "idx_workflow_status_forked_from" ON "workflow_status" ("forked_from") WHERE "forked_from" IS NOT NULL;
CREATE INDEX "idx_workflow_status_parent_workflow_id" ON "workflow_status" ("parent_workflow_id") WHERE "parent_workflow_id" IS NOT NULL;
CREATE UNIQUE INDEX "uq_workflow_status_dedup_id" ON "workflow_status" ("queue_name", "deduplication_id") WHERE "deduplication_id" IS NOT NULL;
CREATE INDEX "idx_workflow_status_pending" ON "workflow_status" ("created_at") WHERE "status" = 'PENDING';
CREATE INDEX "idx_workflow_status_failed" ON "workflow_status" ("status", "created_at") WHERE "status" IN ('ERROR', 'CANCELLED', 'MAX_RECOVERY_ATTEMPTS_EXCEEDED');
CREATE INDEX "idx_workflow_status_rate_limited" ON "workflow_status" ("queue_name", "started_at_epoch_ms") WHERE "rate_limited" = TRUE;
CREATE INDEX "idx_workflow_status_completed_at" ON "workflow_status" ("completed_at") WHERE "completed_at" IS NOT NULL;
CREATE INDEX "idx_workflow_status_started_at" ON "workflow_status" ("started_at_epoch_ms") WHERE "started_at_epoch_ms" IS NOT NULL;
CREATE INDEX "idx_workflow_status_schedule_name" ON "workflow_status" ("schedule_name") WHERE "schedule_name" IS NOT NULL;
CREATE UNIQUE INDEX "uq_application_versions_owner_version"
    ON application_versions ("application_name", "version_name")
    WHERE "application_name" IS NOT NULL;
CREATE UNIQUE INDEX "uq_application_versions_unclaimed_version"
    ON application_versions ("version_name")
    WHERE "application_name" IS NULL;
CREATE INDEX idx_workflow_input_retention
    ON workflow_input (retention_timestamp);
CREATE INDEX idx_workflow_output_retention
    ON workflow_output (retention_timestamp);
CREATE INDEX idx_operation_outputs_retention
    ON operation_outputs (retention_timestamp);
CREATE INDEX "idx_workflow_status_in_flight_v2" ON "workflow_status" ("queue_name", "status", "priority", "created_at", "application_name") WHERE "status" IN ('ENQUEUED', 'PENDING');
CREATE INDEX "idx_workflow_status_partition_dequeue_v3" ON "workflow_status" ("queue_name", "status", "queue_partition_key", "priority", "created_at", "workflow_uuid", "application_name") WHERE "status" IN ('ENQUEUED', 'PENDING') AND "queue_partition_key" IS NOT NULL;
CREATE INDEX "idx_operation_outputs_completed_at_function_name_v2" ON "operation_outputs" ("completed_at_epoch_ms", "function_name", "application_name");
CREATE INDEX "idx_application_versions_timestamp" ON "application_versions" ("version_timestamp" DESC);
CREATE INDEX "idx_application_versions_owner_timestamp" ON "application_versions" ("application_name", "version_timestamp" DESC);
CREATE INDEX "idx_workflow_status_suspended" ON "workflow_status" ("delay_until_epoch_ms") WHERE "status" = 'SUSPENDED';
CREATE INDEX "idx_workflow_status_deadline_v2" ON "workflow_status" ("workflow_deadline_epoch_ms") WHERE "status" IN ('ENQUEUED', 'PENDING', 'DELAYED', 'SUSPENDED') AND "workflow_deadline_epoch_ms" IS NOT NULL;
CREATE INDEX "idx_external_objects_store_created_at" ON "external_objects" ("store_id", "created_at");
CREATE INDEX "idx_workflow_status_archive_pending" ON "workflow_status" ("application_name", "completed_at", "workflow_uuid") WHERE "archive_pending" IS TRUE;
CREATE INDEX "idx_workflow_status_object" ON "workflow_status" ("object_name", "created_at", "application_name") WHERE "object_name" IS NOT NULL;
CREATE INDEX "idx_workflow_status_object_id" ON "workflow_status" ("object_id", "created_at", "application_name") WHERE "object_id" IS NOT NULL;
COMMIT;
