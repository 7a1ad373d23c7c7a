#include <QTest>

#include "core/tensor/scope.h"
#include "tests/support/error_of.h"
#include "tests/support/random_tensors.h"
#include "tests/support/suites.h"

namespace quantlens::test {

class MemoryTest : public QObject {
    Q_OBJECT

private slots:
    void everyStorageCopiesInBulkAndChecksItsRange() {
        const TensorView source = randomActivation({3000});
        const std::vector<std::byte> expected = bytesOf(source);
        for (const auto& [kind, name] : kStorageKinds) {
            const Bytes slice = source.storage().bytes().as(kind).slice(100, 9000).slice(7, 8000);
            QCOMPARE(slice.kind(), kind);
            QCOMPARE(slice.data() == nullptr, kind == StorageKind::File);
            std::vector<std::byte> copy(5000);
            slice.copyInto(3000, copy);
            QVERIFY(std::ranges::equal(copy, std::span(expected).subspan(3107, 5000)));
            VERIFY_ERROR(slice.copyInto(3001, copy), "outside");
            VERIFY_ERROR(slice.slice(-1, 2), "outside");
        }
    }

    void aViewKeepsItsStorageAlive() {
        const std::vector<float> expected = randomActivation({4, 8}).narrow(0, 1, 2).decode();
        for (const StorageKind kind : {StorageKind::Heap, StorageKind::Mapped, StorageKind::File}) {
            TensorView view = randomActivation({4, 8});
            view = view.storedAs(kind).narrow(0, 1, 2);
            QCOMPARE(view.decode(), expected);
        }
    }

    void anImpossibleAllocationIsAnError() {
        VERIFY_ERROR(Bytes::allocate(std::int64_t{1} << 55), "not enough memory");
    }

    void aScopeHandsOutSeparateAlignedMemoryAndCountsIt() {
        Scope scope;
        for (int step = 0; step < 3; ++step) {
            const std::span<std::byte> first = scope.allocate(100);
            const std::span<std::byte> second = scope.allocate(5000);
            std::ranges::fill(first, std::byte{1});
            std::ranges::fill(second, std::byte{2});
            QCOMPARE(std::ranges::count(first, std::byte{1}), 100);
            QCOMPARE(reinterpret_cast<std::uintptr_t>(second.data()) % 64, 0U);
            QCOMPARE(scope.bytesUsed(), 5100);
            scope.reset();
            QCOMPARE(scope.bytesUsed(), 0);
        }
    }
};

QUANTLENS_TEST(MemoryTest)

}  // namespace quantlens::test

#include "memory_test.moc"
