#include "core/analysis/user_kernel.h"

#include <dlfcn.h>
#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <csignal>
#include <cstring>

#include "core/analysis/child_process.h"
#include "core/analysis/guarded_memory.h"
#include "core/analysis/misreading.h"
#include "core/dispatch/matmul.h"
#include "core/format/table.h"
#include "core/support/text.h"
#include "core/tensor/relayout.h"

namespace quantlens {
namespace {

/// A signalling NaN. Arithmetic on it sets the quiet bit, which tells a cell that was added to from one left alone.
constexpr std::uint32_t kSentinelBits = 0x7FA5A5A5U;
constexpr std::uint32_t kQuietBit = 0x00400000U;
constexpr std::byte kCanary{0xA5};

/// What the child tells its parent, in memory that they share.
struct ChildNotes {
    enum class Stage : std::uint8_t { Loading, NoLibrary, NoSymbol, Calling, Returned };

    Stage stage;
    double seconds;
    /// Whether the last signal came from an access to `address`.
    bool hasAddress;
    std::uintptr_t address;
    std::array<char, 512> loaderMessage;
};

/// Set in the child only.
ChildNotes* notesOfThisChild = nullptr;

void noteBadAccess(int signal, siginfo_t* info, void* /*context*/) {
    notesOfThisChild->hasAddress = info->si_code == SEGV_MAPERR || info->si_code == SEGV_ACCERR;
    notesOfThisChild->address = reinterpret_cast<std::uintptr_t>(info->si_addr);
    std::raise(signal);
}

void replaceCrashHandlers(ChildNotes& notes) {
    notesOfThisChild = &notes;
    for (const int signal : {SIGBUS, SIGILL, SIGFPE, SIGABRT, SIGTRAP}) {
        std::signal(signal, SIG_DFL);
    }
    struct sigaction action{};
    action.sa_sigaction = noteBadAccess;
    action.sa_flags = SA_SIGINFO | SA_RESETHAND;
    ::sigaction(SIGSEGV, &action, nullptr);
}

struct GuardedOperands {
    std::int64_t rows;
    std::int64_t out;
    std::int64_t in;
    GuardedMemory weight;
    GuardedMemory x;
    GuardedMemory y;
};

void loadAndCall(const std::string& path, const std::string& symbol, const GuardedOperands& operands,
                 ChildNotes& notes) {
    replaceCrashHandlers(notes);
    void* library = ::dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
    if (library == nullptr) {
        std::string_view(::dlerror()).copy(notes.loaderMessage.data(), notes.loaderMessage.size() - 1);
        notes.stage = ChildNotes::Stage::NoLibrary;
        return;
    }
    using Function = void (*)(const void*, const float*, float*, std::int64_t, std::int64_t, std::int64_t);
    const auto function = reinterpret_cast<Function>(::dlsym(library, symbol.c_str()));
    if (function == nullptr) {
        notes.stage = ChildNotes::Stage::NoSymbol;
        return;
    }
    // Shared pages are mapped into a child on first use, which should not count as the kernel's time.
    for (const GuardedMemory* memory : {&operands.weight, &operands.x, &operands.y}) {
        for (std::size_t i = 0; i < memory->bytes().size(); i += 4096) {
            [[maybe_unused]] const volatile std::byte touched = memory->bytes()[i];
        }
    }
    notes.stage = ChildNotes::Stage::Calling;
    const auto start = std::chrono::steady_clock::now();
    function(operands.weight.bytes().data(), operands.x.floats().data(), operands.y.floats().data(), operands.rows,
             operands.out, operands.in);
    notes.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    notes.stage = ChildNotes::Stage::Returned;
}

void copyWeightInOrder(const TensorView& weight, BlockOrder order, std::span<std::byte> memory, Progress* progress) {
    const Format& format = weight.format();
    if (!hasWholeBlocks(weight)) {
        throw Error("a kernel takes whole rows that lie one after another, and this weight is strided");
    }
    if (format.isPacked()) {
        relayout(weight.storage(), weight.offset() / weight.columns(),
                 {weight.rows(), weight.columns() / format.blockSize}, order, memory.data(), {.progress = progress});
    } else {
        weight.storage().bytes().copyInto(format.bytesFor(weight.offset()), memory);
    }
}

void throwIfNotLoaded(const UserKernel& kernel, const ChildNotes& notes) {
    if (notes.stage == ChildNotes::Stage::NoLibrary) {
        throw Error(fmt::format("cannot load the library: {}", printable(notes.loaderMessage.data())));
    }
    if (notes.stage == ChildNotes::Stage::NoSymbol) {
        throw Error(
            fmt::format("{} exports no symbol '{}'. The function must not be static or hidden, and C++ needs "
                        "extern \"C\"; `nm -D --defined-only` lists what a library exports",
                        printable(kernel.library.string()), printable(kernel.symbol)));
    }
}

CallReport reportOfBadAccess(const GuardedOperands& operands, std::uintptr_t address) {
    for (const auto& [memory, name] :
         {std::pair{&operands.weight, "the weight"}, std::pair{&operands.x, "x"}, std::pair{&operands.y, "y"}}) {
        if (!memory->surrounds(address)) {
            continue;
        }
        const auto offset =
            static_cast<std::int64_t>(address - reinterpret_cast<std::uintptr_t>(memory->bytes().data()));
        const std::int64_t size = std::ssize(memory->bytes());
        if (offset >= 0 && offset < size) {
            return {CallOutcome::Crashed,
                    fmt::format("crashed: it wrote to byte {} of {}, which is read-only", offset, name)};
        }
        return {CallOutcome::Overran,
                fmt::format("crashed on an overrun: it went {} of {}, which has {} bytes, to byte {}",
                            offset < 0 ? "before the start" : "past the end", name, grouped(size), offset)};
    }
    return {CallOutcome::Crashed,
            fmt::format("crashed with SIGSEGV at address {:#x}, which is in none of its buffers", address)};
}

CallReport reportOfNoReturn(const ChildResult& child, const ChildNotes& notes, const GuardedOperands& operands,
                            std::chrono::milliseconds timeLimit) {
    const std::string_view when = notes.stage == ChildNotes::Stage::Loading ? " while its library was loading" : "";
    if (child.timedOut) {
        return {CallOutcome::TimedOut,
                fmt::format("timed out{}: it did not return within the time limit of {:g} s, as in an endless loop",
                            when, std::chrono::duration<double>(timeLimit).count())};
    }
    if (child.signal == 0) {
        return {CallOutcome::Crashed,
                fmt::format("crashed{}: it ended its process with status {}", when, child.exitStatus)};
    }
    if (child.signal == SIGSEGV && notes.hasAddress && when.empty()) {
        return reportOfBadAccess(operands, notes.address);
    }
    const char* abbreviation = ::sigabbrev_np(child.signal);
    return {CallOutcome::Crashed,
            fmt::format("crashed{} with SIG{} ({}){}", when, abbreviation != nullptr ? abbreviation : "RT",
                        ::strsignal(child.signal),
                        child.signal == SIGSEGV
                            ? ", perhaps from an aligned access to an unaligned buffer, or a stack overflow"
                            : "")};
}

CallReport reportOfReturn(const GuardedMemory& y) {
    const auto damaged = std::ranges::find_if(y.slack(), [](std::byte value) { return value != kCanary; });
    if (damaged != y.slack().end()) {
        return {CallOutcome::Overran,
                fmt::format("overran: it wrote {} bytes before the start of y", y.slack().end() - damaged)};
    }
    const std::string outputs = counted(y.floats().size(), "output");
    const auto countOf = [&](std::uint32_t bits) {
        return std::ranges::count(y.floats(), bits,
                                  [](const float& value) { return std::bit_cast<std::uint32_t>(value); });
    };
    if (const auto count = countOf(kSentinelBits | kQuietBit); count > 0) {
        return {.finding = fmt::format("added to {} of {} without setting them first: y is not zeroed for it",
                                       grouped(count), outputs)};
    }
    if (const auto count = countOf(kSentinelBits); count > 0) {
        return {.finding = fmt::format("left {} of {} unwritten", grouped(count), outputs)};
    }
    return {};
}

}  // namespace

std::string UserKernel::name() const {
    return fmt::format("{}:{}", library.filename().string(), symbol);
}

UserCall callUserKernel(const UserKernel& kernel, const TensorView& x, const TensorView& weight, Progress* progress) {
    if (kernel.format != &weight.format()) {
        throw Error(fmt::format("{} reads {} weights, and this one is {}", printable(kernel.name()),
                                kernel.format->name, weight.format().name));
    }
    if (kernel.library.empty()) {
        throw Error("name the library that holds the kernel");
    }
    const std::int64_t cells = matmulShape(x.shape(), weight.shape()).elementCount();
    const GuardedOperands operands{x.rows(),
                                   weight.rows(),
                                   weight.columns(),
                                   GuardedMemory(weight.format().bytesFor(weight.shape().elementCount())),
                                   GuardedMemory(float32Format().bytesFor(x.shape().elementCount())),
                                   GuardedMemory(float32Format().bytesFor(cells))};
    copyWeightInOrder(weight, kernel.order, operands.weight.bytes(), progress);
    x.decode(operands.x.floats());
    std::ranges::fill(operands.y.floats(), std::bit_cast<float>(kSentinelBits));
    for (const GuardedMemory* memory : {&operands.weight, &operands.x, &operands.y}) {
        std::ranges::fill(memory->slack(), kCanary);
    }
    operands.weight.makeReadOnly();
    operands.x.makeReadOnly();

    const GuardedMemory sharedNotes(sizeof(ChildNotes));
    auto& notes = *new (sharedNotes.bytes().data()) ChildNotes{};
    // A bare name would send the loader through the system's folders, and not to the file that was meant.
    const std::string path = std::filesystem::absolute(kernel.library).string();
    const auto timeLimit = kernel.timeLimit + std::chrono::seconds(cells * weight.columns() / 100'000'000);
    const ChildResult child =
        runInChildProcess([&] { loadAndCall(path, kernel.symbol, operands, notes); }, timeLimit, progress);
    throwIfNotLoaded(kernel, notes);

    UserCall call{notes.stage == ChildNotes::Stage::Returned ? reportOfReturn(operands.y)
                                                             : reportOfNoReturn(child, notes, operands, timeLimit),
                  {operands.y.floats().begin(), operands.y.floats().end()},
                  notes.seconds};
    call.report.printed = printableLines(child.printed);
    return call;
}

}  // namespace quantlens
