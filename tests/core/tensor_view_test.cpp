#include "core/tensor/tensor_view.h"

#include <QTest>

#include <functional>

#include "tests/core/format_rows.h"
#include "tests/support/error_of.h"
#include "tests/support/guarded_buffer.h"
#include "tests/support/random_tensors.h"
#include "tests/support/suites.h"

namespace quantlens::test {

class TensorViewTest : public QObject {
    Q_OBJECT

    /// A view, and for each of its cells the position of that value in the original.
    struct Derived {
        const char* name;
        TensorView view;
        std::function<std::int64_t(std::int64_t row, std::int64_t column)> source;
    };

    static std::vector<Derived> viewsOf(const TensorView& w) {
        const std::int64_t k = w.columns();
        return {
            {"whole", w, [=](auto r, auto c) { return r * k + c; }},
            {"transposed", w.transpose(), [=](auto r, auto c) { return c * k + r; }},
            {"rows", w.narrow(0, 13, 5), [=](auto r, auto c) { return (r + 13) * k + c; }},
            {"columns", w.narrow(1, 5, k - 9), [=](auto r, auto c) { return r * k + c + 5; }},
            {"short step", w.step(0, 5).step(1, 3), [=](auto r, auto c) { return 5 * r * k + 3 * c; }},
            {"long step", w.step(1, 41), [=](auto r, auto c) { return r * k + 41 * c; }},
            {"reshaped", w.reshape({k, 18}), [=](auto r, auto c) { return r * 18 + c; }},
            {"stack", w.reshape({2, 9, k}).transpose(0, 1),
             [=](auto r, auto c) { return (r % 2 * 9 + r / 2) * k + c; }},
            {"chained", w.narrow(0, 1, 17).transpose().narrow(0, 30, 7).step(1, 2),
             [=](auto r, auto c) { return (1 + 2 * c) * k + 30 + r; }},
        };
    }

    static bool holdsItsValues(const Derived& derived, const TensorView& view, const std::vector<float>& original) {
        const std::vector<float> values = view.decode();
        for (std::int64_t i = 0; i < std::ssize(values); ++i) {
            if (values[i] != original[derived.source(i / view.columns(), i % view.columns())]) {
                return false;
            }
        }
        const std::int64_t row = view.rows() - 1;
        const std::int64_t column = view.columns() / 2;
        return view.rank() != 2 || view.get({row, column}) == original[derived.source(row, column)];
    }

private slots:
    void viewsAreRightInEveryOrderAndStorage_data() { addEveryFormatRow(); }
    void viewsAreRightInEveryOrderAndStorage() {
        const TensorView canonical = randomWeight(formatOfRow(), {18, threeBlocksOf(formatOfRow())});
        const std::vector<float> original = canonical.decode();
        for (const auto& [order, orderName] : kBlockOrders) {
            const GuardedBuffer guarded(canonical.prepack(order));
            for (const auto& [kind, kindName] : kStorageKinds) {
                const TensorView stored = guarded.view().storedAs(kind);
                for (const Derived& derived : viewsOf(stored)) {
                    const std::string where =
                        std::string(derived.name).append(", ").append(orderName).append(", ").append(kindName);
                    QVERIFY2(derived.view.storage().bytes().isSameAs(stored.storage().bytes()), where.c_str());
                    QVERIFY2(holdsItsValues(derived, derived.view, original), where.c_str());
                }
            }
        }
    }

    void prepackKeepsTheValuesOfAnyView_data() { addPackedFormatRows(); }
    void prepackKeepsTheValuesOfAnyView() {
        const TensorView canonical = randomWeight(formatOfRow(), {18, threeBlocksOf(formatOfRow())});
        const std::vector<float> original = canonical.decode();
        for (const Named<BlockOrder>& from : kBlockOrders) {
            for (const Derived& derived : viewsOf(canonical.prepack(from.value))) {
                for (const Named<BlockOrder>& to : kBlockOrders) {
                    const TensorView prepacked = derived.view.prepack(to.value);
                    QCOMPARE(prepacked.order(), to.value);
                    QVERIFY2(holdsItsValues(derived, prepacked, original), derived.name);
                }
            }
        }
    }

    void prepackPutsEveryByteWhereTheOrderSays_data() { addPackedFormatRows(); }
    void prepackPutsEveryByteWhereTheOrderSays() {
        const Format& format = formatOfRow();
        const GuardedBuffer source(randomWeight(format, {147, threeBlocksOf(format)}));
        const BlockGrid grid = source.view().storage().grid();
        const TensorView onDemand = source.view().storedAs(StorageKind::File);
        for (const BlockOrder order : {BlockOrder::InputBlockMajor, BlockOrder::RowInterleaved}) {
            const GuardedBuffer moved(source.view().touchedBytes());
            const TensorView prepacked = source.view().prepack(order, moved.bytes());
            for (std::int64_t from = 0; from < std::ssize(source.bytes()); ++from) {
                const BlockIndex block = grid.blockAt(BlockOrder::Canonical, from / format.blockBytes);
                const auto byte = static_cast<int>(from % format.blockBytes);
                std::int64_t to = grid.slotOf(order, block) * format.blockBytes + byte;
                if (order == BlockOrder::RowInterleaved && block.row < grid.bandedRows()) {
                    const Piece piece = pieceAt(format, byte);
                    to += (kTileRows - 1) * piece.first + block.row % kTileRows * (piece.size - format.blockBytes);
                }
                if (moved.bytes()[to] != source.bytes()[from]) {
                    QFAIL(qPrintable(QString("byte %1 is not at %2").arg(from).arg(to)));
                }
            }
            QVERIFY(std::ranges::equal(bytesOf(prepacked.prepack(BlockOrder::Canonical)), source.bytes()));
            QVERIFY(std::ranges::equal(bytesOf(onDemand.prepack(order)), moved.bytes()));
        }
    }

    void prepackIsFreeWhenTheOrderMatches() {
        for (const auto& [order, name] : kBlockOrders) {
            for (const char* format : {"Q4_K", "F16"}) {
                const TensorView once = randomWeight(formatNamed(format), {5, 768}).prepack(order);
                QVERIFY(once.prepack(order).storage().bytes().isSameAs(once.storage().bytes()));
            }
        }
    }

    void transposingTwiceGivesTheOriginal() {
        const TensorView weight = randomWeight(formatNamed("Q5_0"), {5, 96}).prepack(BlockOrder::InputBlockMajor);
        const TensorView twice = weight.transpose().transpose();
        QVERIFY(!weight.transpose().coversStorage());
        QVERIFY(twice.coversStorage());
        QCOMPARE(twice.shape(), weight.shape());
        QCOMPARE(twice.order(), BlockOrder::InputBlockMajor);
    }

    void onlyContiguousFloat32IsHandedOutInPlace() {
        const TensorView x = randomActivation({4, 96});
        QVERIFY(x.narrow(0, 1, 2).floats().data() == x.floats().data() + 96);
        QVERIFY(x.transpose().floats().empty());
        QVERIFY(randomWeight(formatNamed("Q8_0"), {4, 96}).floats().empty());
        const TensorView misaligned(x.storage().bytes().slice(1, 8), float32Format(), {2});
        QVERIFY(misaligned.floats().empty());
    }

    void outerDimensionsFoldOnlyWithACommonStride() {
        const TensorView x = randomActivation({2, 6, 8});
        QCOMPARE(x.step(1, 2).asMatrix()->decode(), x.step(1, 2).decode());
        QCOMPARE(x.step(1, 2).asMatrix()->shape(), (Shape{6, 8}));
        QVERIFY(!x.narrow(1, 0, 4).asMatrix());
    }

    void emptyViewsWork() {
        const TensorView weight = randomWeight(formatNamed("Q4_0"), {5, 96});
        for (const TensorView& empty : {weight.narrow(0, 5, 0), weight.narrow(1, 3, 0), TensorView()}) {
            QVERIFY(empty.decode().empty());
            QVERIFY(empty.prepack(BlockOrder::RowInterleaved).decode().empty());
        }
    }

    void aViewCannotClaimWhatItsBytesDoNotHave() {
        const TensorView weight = randomWeight(formatNamed("Q4_0"), {5, 96});
        VERIFY_ERROR(TensorView(weight.storage().bytes(), weight.format(), {6, 96}), "takes 324 bytes, not 270");
        VERIFY_ERROR(TensorView(weight.storage().bytes(), weight.format(), {10, 48}), "not a multiple");
        VERIFY_ERROR(weight.reshape({5, 95}), "cannot be seen as");
        VERIFY_ERROR(weight.transpose().reshape({480}), "strided");
        VERIFY_ERROR(weight.narrow(0, 3, 3), "outside");
        VERIFY_ERROR(weight.narrow(2, 0, 1), "no axis 2");
        VERIFY_ERROR(weight.step(0, 0), "at least 1");
        VERIFY_ERROR(weight.get({5, 0}), "outside");
        VERIFY_ERROR(weight.get({0}), "outside");
        VERIFY_ERROR((Shape{1LL << 40, 1LL << 40}), "too large");
        VERIFY_ERROR((Shape{-1, 4}), "negative");
    }
};

QUANTLENS_TEST(TensorViewTest)

}  // namespace quantlens::test

#include "tensor_view_test.moc"
