file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp *.h)
add_library(quantlens_widgets STATIC ${sources})
target_link_libraries(quantlens_widgets
  PUBLIC quantlens::core Qt6::Widgets Qt6::Concurrent QCustomPlotQt6::QCustomPlotQt6 Qt6::PrintSupport)
target_precompile_headers(quantlens_widgets PRIVATE
  <algorithm> <filesystem> <functional> <memory> <optional> <span> <string> <unordered_map> <vector>
  <QtCore/QtCore> <QtGui/QPainter> <QtWidgets/QApplication> <QtWidgets/QBoxLayout> <QtWidgets/QLabel> <QtWidgets/QTableView>
  <fmt/format.h>)
