; Installs for the current user, so it needs no administrator. Build it with installer/build.py.
Unicode true
RequestExecutionLevel user
SetCompressor zlib
Name "E-nose ${VERSION}"
OutFile "../dist/E-nose-${VERSION}-setup.exe"
InstallDir "$LOCALAPPDATA\Programs\E-nose"
Icon "../build/enose.ico"
!define UNINSTALL_KEY "Software\Microsoft\Windows\CurrentVersion\Uninstall\E-nose"

LicenseData "../LICENSE"
Page license
Page instfiles
UninstPage uninstConfirm
UninstPage instfiles

; A running copy may be in the middle of a cycle, and its files cannot be replaced.
!macro RefuseWhileRunning
  IfFileExists "$INSTDIR\enose.exe" 0 free
    ClearErrors
    FileOpen $0 "$INSTDIR\enose.exe" a
    FileClose $0
    FileOpen $0 "$INSTDIR\E-nose-window.exe" a
    FileClose $0
    IfErrors 0 free
      MessageBox MB_OK "E-nose is running, or is finishing a cycle. Close it, then try again." /SD IDOK
      Abort
  free:
!macroend

Section
  !insertmacro RefuseWhileRunning
  RMDir /r "$INSTDIR\_internal"
  SetOutPath "$INSTDIR"
  File /r "../dist/E-nose/*"
  WriteUninstaller "$INSTDIR\uninstall.exe"
  CreateShortcut "$SMPROGRAMS\E-nose.lnk" "$INSTDIR\E-nose-window.exe"
  WriteRegStr HKCU "${UNINSTALL_KEY}" "DisplayName" "E-nose"
  WriteRegStr HKCU "${UNINSTALL_KEY}" "DisplayVersion" "${VERSION}"
  WriteRegStr HKCU "${UNINSTALL_KEY}" "DisplayIcon" "$INSTDIR\E-nose-window.exe"
  WriteRegStr HKCU "${UNINSTALL_KEY}" "UninstallString" '"$INSTDIR\uninstall.exe"'
SectionEnd

; Removes only what was installed. Studies, journals and settings stay, even a study inside this folder.
Section "Uninstall"
  !insertmacro RefuseWhileRunning
  RMDir /r "$INSTDIR\_internal"
  Delete "$INSTDIR\enose.exe"
  Delete "$INSTDIR\E-nose-window.exe"
  Delete "$INSTDIR\uninstall.exe"
  RMDir "$INSTDIR"
  Delete "$SMPROGRAMS\E-nose.lnk"
  DeleteRegKey HKCU "${UNINSTALL_KEY}"
SectionEnd
