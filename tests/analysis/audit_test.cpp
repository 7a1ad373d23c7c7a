#include "core/analysis/audit.h"

#include <QTest>

#include <cmath>
#include <limits>

#include "core/format/table.h"
#include "core/io/sample_model.h"
#include "tests/support/random_tensors.h"
#include "tests/support/suites.h"
#include "tests/support/test_files.h"

namespace quantlens::test {

class AuditTest : public QObject {
    Q_OBJECT

    TestFolder folder_;
    const TensorView weight_ = randomWeight(formatNamed("Q8_0"), {8, 128});

    Audit audit(const GgufBuilder& builder) { return auditModel(Model::open(folder_.write("m", builder.build()))); }
    static bool says(const AuditRow& row, std::string_view words) {
        return row.status == AuditStatus::Unhealthy && row.summary().find(words) != std::string::npos;
    }

private slots:
    void everyFormatAgrees() {
        GgufBuilder builder;
        for (const Format* format : allFormats()) {
            builder.tensor(format->name, randomWeight(*format, {5, 768}));
        }
        const Audit result = audit(builder);
        QVERIFY(result.passed());
        for (const AuditRow& row : result.rows) {
            QVERIFY2(row.status == AuditStatus::Agrees, row.tensor.name.c_str());
            QCOMPARE(row.fallback.empty(), row.kernel != "reference");
            QCOMPARE(row.showsOrderFaults, row.tensor.format->isPacked());
        }
    }

    void saysWhenAShapeHidesOrderFaults() {
        const Format& format = formatNamed("Q4_0");
        const Audit result = audit(
            GgufBuilder().tensor("a", randomWeight(format, {9, 32})).tensor("b", randomWeight(format, {4, 1, 96})));
        QVERIFY(!result.rows[0].showsOrderFaults && !result.rows[1].showsOrderFaults);
    }

    void locatesBadScales() {
        std::string stack = storedBytes(randomWeight(formatNamed("Q4_1"), {3, 5, 96}));
        stack.replace(20 * (2 * 15 + 4 * 3 + 1) + 2, 2, "\x01\x7E");
        stack.replace(20 * (1 * 15 + 2), 2, std::string("\x00\x7C", 2));
        std::string exponents(17 * 6, '\0');
        exponents[17 * 4] = '\xFF';
        const std::vector<float> dense{1, 2, 3, std::numeric_limits<float>::infinity()};
        const Audit result = audit(GgufBuilder()
                                       .tensor("stack", {3, 5, 96}, 3, stack)
                                       .tensor("mx", {2, 96}, 39, exponents)
                                       .tensor("dense", TensorView::borrow(dense, {2, 2})));
        QVERIFY(says(result.rows[0], "2 blocks with a NaN or infinite scale, the first at (0, 2) of matrix 1"));
        QCOMPARE(result.rows[0].badBlocks[1].at, BlockIndex({4, 1}));
        QVERIFY(says(result.rows[1], "at (1, 1)"));
        QVERIFY(says(result.rows[2], "1 NaN or infinite weight, at (1, 1)"));
        QVERIFY(!result.passed());
    }

    void reachesTheLastRowOfATallTensor() {
        std::vector<float> values(600000, 1.0F);
        values.back() = std::numeric_limits<float>::quiet_NaN();
        const Audit result = audit(GgufBuilder().tensor("w", TensorView::borrow(values, {600000, 1})));
        QVERIFY(says(result.rows[0], "(599999, 0)"));
    }

    void findsOverlapsAndWrongSizes() {
        GgufBuilder builder;
        builder.tensor("a", weight_).info("inside", {1, 32}, 8, 34 * 16);
        builder.tensor("short", {8, 128}, 2, std::string(weight_.storage().bytes().size(), '\0')).tensor("w", weight_);
        const Audit result = audit(builder);
        QVERIFY(says(result.rows[0], "overlaps 'inside' by 34 bytes"));
        QVERIFY(says(audit(GgufBuilder{.data = std::string(9, '\0')}.info("w", {2}, 0, 1)).rows[0], "alignment, 32"));
        QVERIFY(says(result.rows[1], "overlaps 'a'"));
        QVERIFY(says(result.rows[2], "take 576 bytes, and the file gives it 1,088"));
        QCOMPARE(result.rows[3].status, AuditStatus::Agrees);
    }

    void anUnknownTypeIsUncheckedAndAMissingShardFails() {
        const Audit unknown = audit(GgufBuilder().tensor("odd", {1}, 99, "x").tensor("w", weight_));
        QCOMPARE(unknown.summary(), "2 tensors: 1 agree, 1 unchecked");
        QVERIFY(unknown.passed());
        QVERIFY(!audit(GgufBuilder().shard(0, 2).tensor("w", weight_)).passed());
    }

    void reportsAFaultyKernel() {
        AuditOptions options;
        options.settings.faults = {&faultNamed("last-block-skipped")};
        const Model model = Model::open(folder_.write("m", GgufBuilder().tensor("w", weight_).build()));
        QCOMPARE(auditModel(model, options).rows[0].status, AuditStatus::Diverges);
    }

    void showsProgressAndCancels() {
        Progress progress;
        const auto cancel = [&](const AuditRow&) { progress.cancel(); };
        QVERIFY_THROWS_EXCEPTION(Cancelled, auditModel(sampleModel(), {.onRow = cancel}, &progress));
        QVERIFY(progress.fraction() > 0 && progress.fraction() < 0.5);
    }

    void namesStayTextInCsv() {
        const std::string csv = auditAsCsv(audit(GgufBuilder().tensor("=1,\"x\"\n", weight_)));
        QVERIFY(csv.find("\r\n\"'=1,\"\"x\"\"\\n\",\"Q8_0\",\"[8, 128]\",1088,agrees,") != std::string::npos);
    }
};

QUANTLENS_TEST(AuditTest)

}  // namespace quantlens::test

#include "audit_test.moc"
