; Inno Setup's script. packaging/build.py defines Version, Build and Packing.
#define Title "Learning Workbench"
#define Kind "LearningWorkbench.Project"

[Setup]
AppId=learning-workbench
AppName={#Title}
AppVersion={#Version}
; For this user alone, so it needs no administrator.
PrivilegesRequired=lowest
DefaultDirName={autopf}\{#Title}
DisableProgramGroupPage=yes
ArchitecturesAllowed=x64compatible
ArchitecturesInstallIn64BitMode=x64compatible
MinVersion=10.0.17763
ChangesAssociations=yes
SetupIconFile={#Build}\icon.ico
UninstallDisplayIcon={app}\{#Title}.exe
Compression={#Packing}
SolidCompression=yes
WizardStyle=modern

[InstallDelete]
; An earlier version's modules must not mix with these.
Type: filesandordirs; Name: "{app}\_internal"

[Files]
Source: "{#Build}\frozen\learning-workbench\*"; DestDir: "{app}"; Flags: recursesubdirs ignoreversion

[Icons]
Name: "{autoprograms}\{#Title}"; Filename: "{app}\{#Title}.exe"

[Registry]
Root: HKA; Subkey: "Software\Classes\.lwb"; ValueType: string; ValueData: "{#Kind}"; Flags: uninsdeletevalue
Root: HKA; Subkey: "Software\Classes\.lwb\OpenWithProgids"; ValueType: string; ValueName: "{#Kind}"; ValueData: ""; Flags: uninsdeletevalue
Root: HKA; Subkey: "Software\Classes\{#Kind}"; ValueType: string; ValueData: "{#Title} project"; Flags: uninsdeletekey
Root: HKA; Subkey: "Software\Classes\{#Kind}\DefaultIcon"; ValueType: string; ValueData: "{app}\{#Title}.exe,0"
Root: HKA; Subkey: "Software\Classes\{#Kind}\shell\open\command"; ValueType: string; ValueData: """{app}\{#Title}.exe"" ""%1"""

[Run]
Filename: "{app}\{#Title}.exe"; Description: "Open {#Title}"; Flags: nowait postinstall skipifsilent
