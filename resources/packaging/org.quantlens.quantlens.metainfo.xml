<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <id>org.quantlens.quantlens</id>
  <name>QuantLens</name>
  <summary>Debug quantized matmul kernels</summary>
  <metadata_license>MIT</metadata_license>
  <project_license>GPL-3.0-or-later AND MIT</project_license>
  <description>
    <p>
      QuantLens is for people who write or port quantized matmul kernels. It shows where a weight's bytes are, which
      kernel read them, and where and why the result is wrong.
    </p>
    <ul>
      <li>Opens GGUF, safetensors and npy files, and draws their blocks in each memory order</li>
      <li>Checks a kernel, or another engine's output, against float64 ground truth and names the fault</li>
      <li>Audits whole models, times kernels, and teaches the common pitfalls in short lessons</li>
    </ul>
  </description>
  <launchable type="desktop-id">quantlens.desktop</launchable>
  <provides>
    <binary>quantlens</binary>
    <mediatype>application/x-gguf</mediatype>
  </provides>
  <content_rating type="oars-1.1"/>
</component>
