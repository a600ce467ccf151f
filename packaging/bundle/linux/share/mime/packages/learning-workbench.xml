<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <!-- Not declared as a kind of zip, or an archive manager could claim it. -->
  <mime-type type="application/x-learning-workbench">
    <comment>Learning Workbench project</comment>
    <icon name="learning-workbench"/>
    <glob pattern="*.lwb"/>
  </mime-type>
</mime-info>
